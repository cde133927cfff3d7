/** The view Values: a game's Grundy values, with their period. */

import type { Sequence } from "../module/index.js";
import { counted, draw, grouped, make, part } from "./dom.js";
import { ask } from "./solver.js";
import { showResults, type Visit } from "./visit.js";

const MARGIN = { left: 52, right: 24, top: 24, bottom: 42 };
const LISTED = 40;

/** Round numbers from 0 to `most`, about `count` of them. */
function ticks(most: number, count: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / count)));
  const step = [1, 2, 5, 10].map((it) => it * power).find((it) => it * count >= most) ?? power;
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, at) => at * step);
}

function plot(
  { values, period }: Sequence,
  largest: number,
  width: number,
  summary: string,
): SVGElement {
  const [height, last] = [Math.min(380, width * 0.85), values.length - 1];
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = (heap: number): number => MARGIN.left + ((right - MARGIN.left) * heap) / last;
  const y = (value: number): number =>
    bottom - ((bottom - MARGIN.top) * value) / Math.max(1, largest);
  const size = Math.max(last > 1000 ? 2 : 3, Math.min(8, (1.3 * (right - MARGIN.left)) / last));
  // Dots that fall on the same spot are drawn once.
  const snap = (at: number): number =>
    last > 1000 ? 2 * Math.round(at / 2) : Math.round(at * 10) / 10;
  const spots = new Set<number>();
  for (let heap = 0; heap <= last; heap++)
    spots.add(Math.round(snap(x(heap)) * 1e5 + snap(y(values[heap] ?? 0)) * 10));
  const dots = [...spots].map(
    (spot) => `M${Math.floor(spot / 1e4) / 10} ${Math.round(spot % 1e4) / 10}h0`,
  );
  const round = period &&
    period.from < last && {
      x: x(period.from),
      width: x(Math.min(last, period.from + period.length)) - x(period.from),
    };
  return draw(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `A plot of the values. ${summary}`,
    },
    ...ticks(largest, 6).flatMap((value) => [
      draw("path", { class: "rule", d: `M${MARGIN.left} ${y(value)}H${right}` }),
      draw("text", { x: MARGIN.left - 8, y: y(value) + 4, "text-anchor": "end" }, grouped(value)),
    ]),
    ...ticks(last, width / 90).map((heap) =>
      draw("text", { x: x(heap), y: bottom + 20, "text-anchor": "middle" }, grouped(heap)),
    ),
    draw("text", { x: (MARGIN.left + right) / 2, y: height - 4, "text-anchor": "middle" }, "heap"),
    draw("text", { x: 4, y: 12 }, "value"),
    round
      ? draw("rect", {
          class: "period",
          ...round,
          y: MARGIN.top - 6,
          height: bottom - MARGIN.top + 12,
        })
      : false,
    round ? draw("text", { x: Math.min(round.x, right - 70), y: 12 }, "one period") : false,
    draw("path", { class: "dots", "stroke-width": size, d: dots.join("") }),
  );
}

export async function showValues({ state, rules, wait }: Visit): Promise<void> {
  const sequence = await wait(ask(rules, "sequence", Number(state.last)));
  const { values, period } = sequence;
  const largest = values.reduce((one, other) => Math.max(one, other));
  const repeats = period
    ? `The values repeat with period ${grouped(period.length)} from heap ${grouped(period.from)} on, which is proved.`
    : "No period is proved this far.";
  const losing = counted(values.filter((value) => value === 0).length, "heap");
  const summary = `${repeats} The largest value here is ${grouped(largest)}, first at heap ${grouped(values.indexOf(largest))}, and the value 0 belongs to ${losing}.`;
  const first = values
    .slice(0, LISTED)
    .map((value, heap) =>
      make("div", {}, make("dt", {}, String(heap)), make("dd", {}, String(value))),
    );
  showResults("fresh");
  part("plot").replaceChildren(
    make("p", { role: "status" }, summary),
    plot(sequence, largest, part("plot").clientWidth, summary),
    make("h3", {}, "The first heaps, and their values"),
    make("dl", { class: "first" }, ...first),
  );
}
