/** Solves take-away games in WebAssembly. Positions and moves are text, as the program reads them. */

import { NimtabError } from "./error.js";
import start, { Engine } from "./generated/engine.js";
import { call, type Progress, restarts } from "./progress.js";
import type {
  Answers,
  Contest,
  Explanation,
  Language,
  Layout,
  LegalMove,
  Moves,
  Options,
  Rule,
  Sequence,
  Source,
} from "./types.js";

export type * from "./types.js";
export { NimtabError, type Progress };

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

/** A copy, since a game may open its table again after the caller has reused the memory. */
function bytes(table: Uint8Array | ArrayBuffer): Uint8Array {
  if (table instanceof Uint8Array) return new Uint8Array(table);
  if (table instanceof ArrayBuffer) return new Uint8Array(table.slice(0));
  throw new NimtabError("the table is no Uint8Array", "give the bytes of its file");
}

const anySeed = (): number => Math.floor(Math.random() * 2 ** 32);

/**
 * A game, which solves what each question needs and keeps its last table. Its methods block and
 * throw {@link NimtabError}, so a page should call them from a worker.
 */
class Game {
  readonly rule: Rule;
  /** Its rules in their plain form, like `0.77`, `subtract:1-3` or `cram`. */
  readonly name: string;
  /** If it is a function, the names of a heap's numbers. */
  readonly parameters: string[] | null;
  /** Whether a move on its board may take pieces besides those that name it, as in Chomp. */
  readonly clears: boolean;
  readonly #open: () => Engine;
  readonly #progress: Progress | undefined;
  /** An engine lasts until it is freed, or the WebAssembly has to start again. */
  #opened: { engine: Engine; restarts: number } | undefined;

  constructor(game: string, { rule, measure, moves, table, onProgress }: Options = {}) {
    const given = [
      text(game, "the game"),
      optional(rule, "the rule"),
      optional(measure, "the measure"),
      optional(moves, "the list of moves"),
      table === undefined ? table : bytes(table),
    ] as const;
    this.#open = () => new Engine(...given);
    this.#progress = onProgress;
    const facts: Game = JSON.parse(this.#ask((engine) => engine.facts()));
    this.rule = facts.rule;
    this.name = facts.name;
    this.parameters = facts.parameters;
    this.clears = facts.clears;
  }

  #ask<T>(question: (engine: Engine) => T): T {
    return call(this.#progress, () => {
      if (this.#opened?.restarts !== restarts) this.#opened = { engine: this.#open(), restarts };
      return question(this.#opened.engine);
    });
  }

  /** Reads a list of moves, and gives each its `after`. */
  #listed<T extends Moves>(json: string): T {
    const listed: T = JSON.parse(json);
    const { position } = listed;
    const after = (name: string): string => this.after(position, name);
    // All moves share one getter, which is many times as fast as one for each.
    function get(this: LegalMove): string {
      return after(this.name);
    }
    for (const move of listed.moves)
      Object.defineProperty(move, "after", { get, enumerable: true });
    return listed;
  }

  /** A position in its plain form. This, `moves`, `move` and `after` solve nothing. */
  read(position: string): string {
    return this.#ask((engine) => engine.read(text(position, "the position")));
  }

  /** The legal moves. */
  moves(position: string): Moves {
    return this.#listed(this.#ask((engine) => engine.moves(text(position, "the position"))));
  }

  /** Reads a move as people type it, and fails unless it is legal. */
  move(position: string, move: string): LegalMove {
    const [asked, taken] = [text(position, "the position"), text(move, "the move")];
    return JSON.parse(this.#ask((engine) => engine.play(asked, taken)));
  }

  /** The position that a move leaves. */
  after(position: string, move: string): string {
    return this.move(position, move).after;
  }

  /** Who wins, and where each move leads. */
  explain(position: string): Explanation {
    return this.#listed(this.#ask((engine) => engine.explain(text(position, "the position"))));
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
    return this.#ask((engine) => engine.choose(asked, mistakes, checked));
  }

  /**
   * A position on a board like `5x5` that is won in so many `moves`, by just one first move; or
   * `undefined` if there is none. It needs the measure `distance`.
   */
  puzzle(board: string, moves: number, seed: number = anySeed()): string | undefined {
    const [count, checked] = [whole(moves, "moves", 100), whole(seed, "the seed")];
    return this.#ask((engine) => engine.puzzle(text(board, "the board"), count, checked));
  }

  /**
   * The Grundy values of the heaps 0 to `last`, under the normal rule. If a heap has several numbers,
   * each goes up to `last`, and the last changes fastest.
   */
  sequence(last: number): Sequence {
    const checked = whole(last, "the last heap");
    return JSON.parse(this.#ask((engine) => engine.sequence(checked)));
  }

  /** The same values as the text of a function `grundy`, to be pasted into a contest's solution. */
  sourceCode(last: number, language: Language): string {
    const checked = whole(last, "the last heap");
    return this.#ask((engine) => engine.source(checked, text(language, "the language")));
  }

  /**
   * Answers a contest's input. The layout is by default `judge`, with boards of the size `board`. Heaps are by
   * default a position on each line, and are refused if they could also be a contest's file.
   */
  answer(input: string, layout?: Layout, board = "5x5", { words, rows }: Contest = {}): Answers {
    const asked = [
      text(input, "the input"),
      optional(layout, "the layout"),
      text(board, "the board"),
      words
        ? [text(words[0], "the winning word"), text(words[1], "the losing word")]
        : ([] as string[]),
      Boolean(rows),
    ] satisfies Parameters<Engine["answer"]>;
    return JSON.parse(this.#ask((engine) => engine.answer(...asked)));
  }

  /** Lets go of its table now, without waiting for the garbage collector. */
  free(): void {
    if (this.#opened?.restarts === restarts) this.#opened.engine.free();
    this.#opened = undefined;
  }
}

export type { Game };

/** The loaded library. */
export interface Nimtab {
  /**
   * A game in the program's words: `brom`, `grid cram`, `bowling 2`, `heap nim`,
   * `heap lambda n: [n - 1, n - 3]`, `graph node-kayles` and so on.
   */
  game(game: string, options?: Options): Game;
}

/** Loads the WebAssembly: by default the file that lies beside this module. */
export async function load(wasm?: Source): Promise<Nimtab> {
  await start({ module_or_path: wasm ?? new URL("generated/engine_bg.wasm", import.meta.url) });
  return { game: (game, options) => new Game(game, options) };
}
