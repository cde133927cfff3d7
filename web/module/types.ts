/** The options and the answers of a game, as plain data. */

import type { Progress } from "./progress.js";

/** Whoever moves last wins under the normal rule, and loses under the misère rule. */
export type Rule = "normal" | "misere";

/** What is asked of a position: who wins, its Grundy value, or how many moves best play lasts. */
export type Measure = "outcome" | "value" | "distance";

/**
 * How a contest's input is laid out. Every game has `lines`. Boards and bowling have `judge`,
 * bowling has `hackerrank`, and heaps have `counted`, `sized` and `uncounted`.
 */
export type Layout = "judge" | "lines" | "hackerrank" | "counted" | "sized" | "uncounted";

/** How a game is played and solved. */
export interface Options {
  /** By default TacTix is misère, and every other game is normal. */
  rule?: Rule | undefined;
  /** Boards have all three, and graphs have no distances. With distances, an opponent wins fastest and loses slowest. */
  measure?: Measure | undefined;
  /** The text of a file of moves. The game's words are then just `grid`. */
  moves?: string | undefined;
  /**
   * The bytes of a table's file, which must not be packed. It is then the only source of answers,
   * and nothing is solved. A damaged table gives an error, and never a wrong answer.
   */
  table?: Uint8Array | ArrayBuffer | undefined;
  /** What it throws stops the work, and reaches the caller. */
  onProgress?: Progress | undefined;
}

/** A legal move. */
export interface LegalMove {
  /** Like `A1-A3`, `5-6`, `heap 1: take 2, leave 3`, `heap 1: leave (3, 5)` or `a-b`. */
  name: string;
  /**
   * The cells (row by row) or the pins that it takes; its heap; or its vertex, or the ends of its
   * edge, in the order in which the position first names them. All count from 0.
   */
  places: number[];
  /** The position that it leaves. It is worked out when it is read. */
  readonly after: string;
  /** On heaps: the heaps that it leaves in place of its own, like `3` or `(3, 5)`. */
  leaves?: string[];
}

/** The moves of a position, by the rules alone. */
export interface Moves {
  /** In its plain form, like `110/100`, `1101` or `3 7`. */
  position: string;
  /** There are none when the game is over. */
  moves: LegalMove[];
  /** Whether all moves are listed. A large heap or row has too many for that. */
  complete: boolean;
}

/** A legal move, and what it leads to. */
export interface Move extends LegalMove {
  /** Whether it leaves the other player losing. */
  wins: boolean;
  /** The distance or the value of that position in digits, or `null` if only outcomes are known. */
  number: string | null;
  /** On heaps: whether it is listed only because it wins. */
  extra?: boolean;
}

/** What is known of a position. */
export interface Explanation extends Moves {
  /** Whether the player who is about to move wins. */
  outcome: "winning" | "losing";
  /** Its distance or value in digits, or `null` if only outcomes are known. */
  number: string | null;
  /** There are none when the game is over. With distances, the best come first. */
  moves: Move[];
}

/** The Grundy values of the heaps from 0 on. */
export interface Sequence {
  values: number[];
  /** From the heap `from` on, the values are proved to repeat after every `length`. */
  period: { length: number; from: number } | null;
  /** A known formula for g(n), like `n mod 4`. */
  formula: string | null;
  /** From the heap `from` on, g(n + period) = g(n) + saltus as far as is listed. It is not proved. */
  conjecture: { period: number; saltus: number; from: number } | null;
}

/** How a contest on heaps differs from the usual. */
export interface Contest {
  /** Its words for `winning` and `losing`, like `["First", "Second"]`. They also serve `lines`. */
  words?: [winning: string, losing: string] | undefined;
  /** Whether a position is a row of pins, whose runs are the heaps. */
  rows?: boolean | undefined;
}

/** What a contest's judge expects, and any warnings about its input. */
export interface Answers {
  answers: string;
  warnings: string[];
}

/** The languages of `sourceCode`. */
export type Language = "cpp" | "python" | "rust";

/** Where the WebAssembly is: its address, or its bytes. */
export type Source = string | URL | ArrayBuffer | ArrayBufferView;
