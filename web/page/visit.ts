/** One showing of an address, and what a person is told when it fails. */

import { NimtabError } from "../module/error.js";
import type { State } from "./address.js";
import { button, make, part } from "./dom.js";
import type { Rules } from "./worker.js";

export interface Visit {
  state: State;
  rules: Rules;
  /** Whether the solver may have to start afresh for it. */
  isNewGame: boolean;
  isCurrent: () => boolean;
  /** As `work`, unless the address changes meanwhile. Then it never ends, so nothing stale shows. */
  wait: <T>(work: Promise<T>) => Promise<T>;
  /** The size of the board, like `5x5`. */
  shape: () => string;
  /** Makes the size that of this position. */
  showShape: (position: string) => void;
}

/** A message quotes what was typed, which may be very long. */
const LONGEST = 600;

/** Between backquotes, a message quotes what was typed. */
function sentence(text: string): string {
  const short = text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
  const quoted = short.replace(/`([^`]*)`/g, "“$1”");
  return quoted.charAt(0).toUpperCase() + quoted.slice(1) + (/[.?…]$/.test(quoted) ? "" : ".");
}

/** What is on show of an earlier address is dimmed, or after a failure hidden, so that it cannot pass for this one's. */
export function showResults(age: "fresh" | "stale" | "failed"): void {
  for (const result of document.querySelectorAll(".result")) {
    result.ariaBusy = String(age === "stale");
    result.classList.toggle("failed", age === "failed");
  }
}

export function showProblem(error: unknown, ...ways: [label: string, act: () => void][]): void {
  const { message, advice, command } =
    error instanceof NimtabError ? error : new NimtabError(String(error));
  const problem = part("problem");
  problem.hidden = false;
  problem.replaceChildren(
    make("p", {}, sentence(message), advice ? ` ${sentence(advice)}` : ""),
    ...(command ? [make("code", {}, command)] : []),
    ...ways.map(([label, act]) => button({}, act, label)),
  );
  problem.scrollIntoView({ block: "nearest" });
}

/** A handler that shows its failure, and leaves the rest of the page as it is. */
export function attempt(work: () => Promise<void>): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    part("problem").hidden = true;
    work().catch(showProblem);
  };
}
