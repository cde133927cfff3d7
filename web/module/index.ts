/** Solves take-away games in WebAssembly. Positions and moves are text, as the program reads them. */

import { NimtabError } from "./error.js";
import start, { Engine } from "./generated/engine.js";
import { call, type Progress } from "./progress.js";

export { NimtabError, type Progress };

/** Whoever moves last wins under the normal rule, and loses under the misère rule. */
export type Rule = "normal" | "misere";

/** What is solved of a board: who wins, the nim-value, or how many moves best play lasts. */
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
  /** For boards, and except for distances, for graphs. With distances, an opponent wins fastest and loses slowest. */
  measure?: Measure | undefined;
  /** What it throws stops the work, and reaches the caller. */
  onProgress?: Progress | undefined;
}

/** A legal move. */
export interface Move {
  /** Like `A1-A3`, `5-6`, `heap 1: take 2, leave 3`, `heap 1: leave (3, 5)` or `a-b`. */
  name: string;
  /**
   * The cells (row by row) or the pins that it takes; its heap; or its vertex, or the ends of its
   * edge, in the order in which the position first names them. All count from 0.
   */
  places: number[];
  /** Whether it leaves the other player losing. */
  wins: boolean;
  /** The position that it leaves. */
  after: string;
  /** The distance or the value of that position in digits, or `null` if only outcomes are known. */
  number: string | null;
  /** On heaps: the heaps that it leaves in place of its own, like `3` or `(3, 5)`. */
  leaves?: string[];
  /** On heaps: whether it is listed only because it wins. */
  extra?: boolean;
}

/** What is known of a position. */
export interface Explanation {
  /** In its plain form, like `110/100`, `1101` or `3 7`. */
  position: string;
  /** For the player to move. */
  outcome: "winning" | "losing";
  /** Its distance or value in digits, or `null` if only outcomes are known. */
  number: string | null;
  /** There are none when the game is over. With distances, the best come first. */
  moves: Move[];
  /** A large heap or row has more moves than are listed. */
  complete: boolean;
}

/** The Grundy values of the heaps from 0 on. */
export interface Sequence {
  values: number[];
  /** From the heap `from` on, the values are proved to repeat after every `length`. */
  period: { length: number; from: number } | null;
}

/** What a contest's judge expects, and what a person should hear of its input. */
export interface Answers {
  answers: string;
  warnings: string[];
}

/** WebAssembly would wrap a number that is out of range, and so answer another question. */
function whole(number: number, what: string, most = 2 ** 32 - 1): number {
  if (Number.isInteger(number) && number >= 0 && number <= most) return number;
  throw new NimtabError(`${what} is ${number}`, `give a whole number from 0 to ${most}`);
}

/** WebAssembly would take anything but a string for a place in its memory. */
function text<T extends string>(value: T, what: string): T {
  if (typeof value === "string") return value;
  throw new NimtabError(`${what} is no string`, "write it as the program would read it");
}

const optional = <T extends string>(value: T | undefined, what: string): T | undefined =>
  value === undefined ? value : text(value, what);

const anySeed = (): number => Math.floor(Math.random() * 2 ** 32);

/**
 * A game, which solves what each question needs and keeps its last table. Its methods block and
 * throw {@link NimtabError}, so a page should call them from a worker.
 */
class Game {
  readonly rule: Rule;
  readonly #engine: Engine;
  readonly #progress: Progress | undefined;

  constructor(game: string, { rule, measure, onProgress }: Options = {}) {
    this.#engine = call(
      undefined,
      () =>
        new Engine(
          text(game, "the game"),
          optional(rule, "the rule"),
          optional(measure, "the measure"),
        ),
    );
    this.#progress = onProgress;
    this.rule = this.#engine.rule() as Rule;
  }

  /** Who wins, and where each move leads. */
  explain(position: string): Explanation {
    const asked = text(position, "the position");
    return JSON.parse(call(this.#progress, () => this.#engine.explain(asked)));
  }

  /** The position that a move leaves. */
  after(position: string, move: string): string {
    const [asked, taken] = [text(position, "the position"), text(move, "the move")];
    return call(this.#progress, () => this.#engine.after(asked, taken));
  }

  /**
   * The strongest move, or `undefined` when the game is over. On `mistakes` percent of its turns it
   * throws a win away. With a `seed` or mistakes, it varies among equally good moves.
   */
  choose(position: string, options: { mistakes?: number; seed?: number } = {}): string | undefined {
    const asked = text(position, "the position");
    const mistakes = whole(options.mistakes ?? 0, "mistakes", 100);
    const seed = options.seed ?? (mistakes > 0 ? anySeed() : undefined);
    const checked = seed === undefined ? seed : whole(seed, "the seed");
    return call(this.#progress, () => this.#engine.choose(asked, mistakes, checked));
  }

  /**
   * A position on a board like `5x5` that is won in so many `moves`, by just one first move; or
   * `undefined` if there is none. It needs the measure `distance`.
   */
  puzzle(board: string, moves: number, seed: number = anySeed()): string | undefined {
    const [count, checked] = [whole(moves, "moves", 100), whole(seed, "the seed")];
    return call(this.#progress, () =>
      this.#engine.puzzle(text(board, "the board"), count, checked),
    );
  }

  /**
   * The Grundy values of the heaps 0 to `last`, under the normal rule. If a heap has several numbers,
   * each goes up to `last`, and the last changes fastest.
   */
  sequence(last: number): Sequence {
    const checked = whole(last, "the last heap");
    return JSON.parse(call(this.#progress, () => this.#engine.sequence(checked)));
  }

  /**
   * Answers a contest's input. The layout is by default `judge`, with boards of the size `board`. Heaps are by
   * default a position on each line, and are refused if they could also be a contest's file.
   */
  answer(input: string, layout?: Layout, board = "5x5"): Answers {
    const asked = [
      text(input, "the input"),
      optional(layout, "the layout"),
      text(board, "the board"),
    ] as const;
    return JSON.parse(call(this.#progress, () => this.#engine.answer(...asked)));
  }

  /** Lets go of its table now, without waiting for the garbage collector. */
  free(): void {
    this.#engine.free();
  }
}

export type { Game };

/** The loaded library. */
export interface Nimtab {
  /**
   * A game in the program's words: `brom`, `grid cram`, `bowling 2`, `heap nim`,
   * `heap lambda n: [n - 1, n // 3]`, `graph node-kayles` and so on.
   */
  game(game: string, options?: Options): Game;
}

/** Loads the WebAssembly: by default the file that lies beside this module. */
export async function load(wasm?: URL | BufferSource): Promise<Nimtab> {
  await start({ module_or_path: wasm ?? new URL("generated/engine_bg.wasm", import.meta.url) });
  return { game: (game, options) => new Game(game, options) };
}
