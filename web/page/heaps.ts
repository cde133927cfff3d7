/** Heaps, each with a button for what a move may leave of it. */

import type { Scene } from "./board.js";
import { grouped, make, part, refill } from "./dom.js";
import { chip } from "./marks.js";

/** A larger heap is shown by its number alone. */
const MOST_COUNTERS = 60;

export function showHeaps({ now, marks, play }: Scene): void {
  const heaps = now.position.split(" ").map((size, heap) => {
    const moves = now.moves.filter((move) => move.places[0] === heap && (marks || !move.extra));
    const counters = Array.from({ length: Number(size) > MOST_COUNTERS ? 0 : Number(size) }, () =>
      make("i"),
    );
    const chips = moves.map((move) =>
      chip(move, `→ ${move.leaves?.map(grouped).join(" + ") || 0}`, marks, play),
    );
    return make(
      "div",
      { class: "heap" },
      make(
        "h2",
        {},
        size === "0" ? `Heap ${heap + 1} is empty` : `Heap ${heap + 1} has ${grouped(size)}`,
      ),
      counters.length > 0 && make("div", { class: "counters" }, ...counters),
      chips.length > 0 && make("ul", { class: "chips" }, ...chips),
    );
  });
  const table = part("table");
  refill(
    table,
    [make("div", { class: "heaps" }, ...heaps)],
    () => table.querySelector("button") ?? part("restart"),
  );
}
