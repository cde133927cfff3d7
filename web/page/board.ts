/** A board or a row of pins. A move is made by choosing its two ends, or one piece twice. */

import type { Explanation, Move } from "../module/index.js";
import { button, make, part, refill } from "./dom.js";
import { rowsOf } from "./games.js";
import { type Marks, markClass, markInWords, sign } from "./marks.js";

export interface Scene {
  now: Explanation;
  marks: Marks;
  /** The move that led here. */
  last: Move | undefined;
  play: (move: Move) => void;
  /** While pieces are being edited, this gets the position with one put on or taken off. */
  edit: ((position: string) => void) | undefined;
}

/** The place that the keyboard is on, and the first end of a move. Both outlast a redrawing. */
let cursor = 0;
let chosen: { place: number; position: string } | undefined;
let sweep: (move: Move | undefined) => void = () => {};

/** Rings the pieces that a move would take. */
export const preview = (move: Move | undefined): void => sweep(move);

/** For each of `count` places, the moves that have an end there. */
function byEnd(moves: Move[], count: number): Move[][] {
  const lists = Array.from({ length: count }, (): Move[] => []);
  for (const move of moves) {
    for (const end of new Set([move.places[0], move.places.at(-1)])) lists[end ?? -1]?.push(move);
  }
  return lists;
}

export function showBoard({ now, marks, last, play, edit }: Scene, isRow: boolean): void {
  const rows = rowsOf(now.position);
  const [pieces, columns] = [[...rows.join("")].map((it) => it === "1"), rows[0]?.length ?? 0];
  const letter = (row: number): string => String.fromCharCode(65 + row);
  const name = (place: number): string =>
    isRow ? `pin ${place + 1}` : `${letter(Math.floor(place / columns))}${(place % columns) + 1}`;
  const ending = byEnd(now.moves, pieces.length);
  const from = (place: number): Move[] => ending[place] ?? [];
  const completed = (place: number): Move | undefined => {
    if (!chosen) return undefined;
    const [first, last] = [Math.min(place, chosen.place), Math.max(place, chosen.place)];
    return from(place).find(({ places }) => places[0] === first && places.at(-1) === last);
  };
  if (chosen?.position !== now.position || edit) chosen = undefined;
  cursor = Math.min(cursor, pieces.length - 1);

  function press(place: number): void {
    const move = completed(place);
    cursor = place;
    if (edit) {
      let at = 0;
      edit(
        now.position.replace(/[01]/g, (digit) =>
          at++ === place ? String(1 - Number(digit)) : digit,
        ),
      );
      return;
    }
    const begins = !move && chosen?.place !== place && from(place).length > 0;
    chosen = begins ? { place, position: now.position } : undefined;
    paint();
    if (move) play(move);
  }

  const places = pieces.map((_, place) =>
    button({ "data-place": name(place) }, () => press(place), make("span")),
  );

  function paint(): void {
    places.forEach((element, place) => {
      const move = completed(place);
      const best = !chosen && marks && !edit ? from(place).find((move) => move.wins) : undefined;
      const shown = move ?? best;
      const kinds = [
        pieces[place] ? "" : last?.places.includes(place) ? "empty taken" : "empty",
        chosen?.place === place ? "chosen" : chosen && !move && pieces[place] ? "idle" : "",
        shown ? markClass(shown, marks) : "",
      ];
      const words = move
        ? `take ${move.name}${markInWords(move, marks)}`
        : best
          ? "an end of a winning move"
          : pieces[place]
            ? "a piece"
            : "empty";
      element.className = `place ${kinds.join(" ")}`;
      element.tabIndex = place === cursor ? 0 : -1;
      element.ariaLabel = `${name(place)}: ${words}`;
      element.ariaPressed = String(edit ? pieces[place] : chosen?.place === place);
      element.firstElementChild?.setAttribute("data-sign", shown ? sign(shown, marks) : "");
    });
    sweep(undefined);
  }

  sweep = (move) => {
    for (const [place, element] of places.entries())
      element.classList.toggle("swept", move?.places.includes(place) ?? false);
  };
  places.forEach((element, place) => {
    for (const type of ["pointerenter", "focus"])
      element.addEventListener(type, () => sweep(completed(place)));
    element.addEventListener("pointerleave", () => sweep(undefined));
  });

  const label = (text: string | number): HTMLElement =>
    make("span", { "aria-hidden": true }, String(text));
  const children = isRow
    ? places.map((element, place) => make("div", { class: "pin" }, element, label(place + 1)))
    : [
        label(""),
        ...Array.from({ length: columns }, (_, at) => label(at + 1)),
        ...rows.flatMap((_, row) => [
          label(letter(row)),
          ...places.slice(row * columns, (row + 1) * columns),
        ]),
      ];
  const title = `The ${isRow ? "row" : "board"}. The arrow keys move, Enter chooses, and Escape lets go.`;
  const board = make(
    "div",
    { class: isRow ? "pins" : "board", role: "toolbar", "aria-label": title },
    ...children,
  );
  board.style.setProperty("--rows", String(rows.length));
  board.style.setProperty("--columns", String(columns));
  board.addEventListener("keydown", (event) => {
    const steps: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Escape: 0,
    };
    const step = steps[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    if (step === 0) chosen = undefined;
    if (places[cursor + step]) cursor += step;
    paint();
    places[cursor]?.focus();
  });
  paint();
  refill(part("table"), [board], () => places[cursor] ?? null);
}
