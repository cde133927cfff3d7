/** Pictures of Grundy values: a plot for heaps of one number, and a heat map for those of two. */

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Sequence } from "../../module/index.js";
import { grouped } from "../model/words.js";
import { useWidth } from "./parts.js";

const MARGIN = { left: 52, right: 24, top: 24, bottom: 42 };

/** Round numbers from 0 to `most`, about `count` of them. */
function ticks(most: number, count: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / count)));
  const step = [1, 2, 5, 10].map((it) => it * power).find((it) => it * count >= most) ?? power;
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, at) => at * step);
}

function drawn({ values, period }: Sequence, largest: number, width: number): VNode {
  const [height, last] = [Math.min(380, width * 0.85), values.length - 1];
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = (heap: number): number => MARGIN.left + ((right - MARGIN.left) * heap) / last;
  const y = (value: number): number =>
    bottom - ((bottom - MARGIN.top) * value) / Math.max(1, largest);
  const size = Math.max(last > 1000 ? 2 : 3, Math.min(8, (1.3 * (right - MARGIN.left)) / last));
  // Dots that fall on the same spot are drawn once. A spot is both places in tenths of a pixel.
  const snap = (at: number): number =>
    last > 1000 ? 20 * Math.round(at / 2) : Math.round(at * 10);
  const spots = new Set(values.map((value, heap) => snap(x(heap)) * 1e4 + snap(y(value))));
  const dots = [...spots].map((spot) => `M${Math.floor(spot / 1e4) / 10} ${(spot % 1e4) / 10}h0`);
  return (
    <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label="A plot of each heap’s value">
      {ticks(largest, 6).map((value) => (
        <g key={value}>
          <path class="rule" d={`M${MARGIN.left} ${y(value)}H${right}`} />
          <text x={MARGIN.left - 8} y={y(value) + 4} text-anchor="end">
            {grouped(value)}
          </text>
        </g>
      ))}
      {ticks(last, width / 90).map((heap) => (
        <text key={`heap ${heap}`} x={x(heap)} y={bottom + 20} text-anchor="middle">
          {grouped(heap)}
        </text>
      ))}
      <text x={(MARGIN.left + right) / 2} y={height - 4} text-anchor="middle">
        heap
      </text>
      <text x={4} y={12}>
        value
      </text>
      {period && period.from < last && (
        <>
          <rect
            class="period"
            x={x(period.from)}
            width={x(Math.min(last, period.from + period.length)) - x(period.from)}
            y={MARGIN.top - 6}
            height={bottom - MARGIN.top + 12}
          />
          <text x={Math.min(x(period.from), right - 70)} y={12}>
            one period
          </text>
        </>
      )}
      <path class="dots" stroke-width={size} d={dots.join("")} />
    </svg>
  );
}

export function Plot({ sequence, largest }: { sequence: Sequence; largest: number }): VNode {
  const [frame, width] = useWidth();
  const picture = useMemo(
    () => width > 0 && drawn(sequence, largest, width),
    [sequence, largest, width],
  );
  return (
    <div ref={frame} id="plot">
      {picture}
    </div>
  );
}

/** The colours of the value 0, of the value 1 and of the largest, as red, green and blue. `style.css` has them for the key. */
const [LOSING, LEAST, LARGEST] = [
  [214, 69, 25],
  [226, 236, 247],
  [18, 48, 92],
] as const;

export function HeatMap(props: {
  sequence: Sequence;
  largest: number;
  parameters: string[];
  last: number;
}): VNode {
  const {
    sequence,
    largest,
    parameters: [down, across],
    last,
  } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const image = new ImageData(last + 1, last + 1);
    sequence.values.forEach((value, index) => {
      const share = (value - 1) / Math.max(1, largest - 1);
      const colour =
        value === 0
          ? LOSING
          : LEAST.map((least, at) => least + share * ((LARGEST[at] ?? 0) - least));
      image.data.set([...colour, 255], 4 * index);
    });
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [sequence, largest, last]);
  return (
    <figure id="plot">
      <canvas
        ref={canvas}
        width={last + 1}
        height={last + 1}
        role="img"
        aria-label="A heat map of each heap’s value"
      />
      <figcaption class="quiet">
        {down} runs down and {across} across, both from 0 to {last}. <i class="key losing" /> is the
        value 0, and <i class="key rising" /> the values from 1 to {grouped(largest)}.
      </figcaption>
    </figure>
  );
}
