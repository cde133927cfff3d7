/** A move's mark, as a sign and in words, so that it never rests on colour alone. */

import type { Explanation, Measure, Move } from "../module/index.js";
import { button, counted, grouped, make } from "./dom.js";

/** What the marks tell, or `undefined` for none. */
export type Marks = Measure | undefined;

/** A distance counts the move itself. */
function figure(move: Move, marks: Marks): string {
  if (move.number === null || marks === "outcome") return "";
  return marks === "distance" ? String(Number(move.number) + 1) : grouped(move.number);
}

export function sign(move: Move, marks: Marks): string {
  return marks ? `${move.wins ? "✓" : "✗"}${figure(move, marks)}` : "";
}

export function markInWords(move: Move, marks: Marks): string {
  if (!marks) return "";
  const [verb, number] = [move.wins ? ", wins" : ", loses", figure(move, marks)];
  if (!number) return verb;
  return marks === "distance"
    ? `${verb} in ${counted(Number(number), "move")}`
    : `${verb}, leaves the value ${number}`;
}

export const markClass = (move: Move, marks: Marks): string =>
  marks ? (move.wins ? "wins" : "loses") : "";

export function legend(marks: Marks, now: Explanation): string {
  if (!marks) return "";
  const number =
    marks === "distance"
      ? "how many moves the game then lasts, this one included"
      : "the nim-value that it leaves";
  return `✓ marks a winning move, ✗ a losing one.${marks === "outcome" || now.number === null ? "" : ` The number is ${number}.`}`;
}

/** A button that makes a move. */
export function chip(
  move: Move,
  label: string,
  marks: Marks,
  play: (move: Move) => void,
): HTMLLIElement {
  const words = (label === move.name ? "" : `, ${move.name}`) + markInWords(move, marks);
  const shown = [
    label,
    marks && make("small", { "aria-hidden": true }, sign(move, marks)),
    make("span", { class: "unseen" }, words),
  ];
  return make(
    "li",
    {},
    button({ class: markClass(move, marks), "data-move": move.name }, () => play(move), ...shown),
  );
}
