/** What the page asks of the engine. An answer is kept under its question, and is shown for no other. */

import type { Fault } from "../../module/error.js";
import {
  type Contest,
  type Game,
  type Language,
  type Layout,
  type LegalMove,
  type Measure,
  type Move,
  type Nimtab,
  NimtabError,
  type Progress,
  type Rule,
} from "../../module/index.js";
import { wordsOf } from "./games.js";

export type Result<T> = { value: T; fault?: never } | { value?: never; fault: Fault };

/** A move without its `after`, which would be worked out for every move if it were sent. */
export type Legal = Omit<LegalMove, "after">;
export type Judged = Omit<Move, "after">;

const legal = ({ name, places, leaves }: LegalMove): Legal => ({
  name,
  places,
  ...(leaves && { leaves }),
});

const ANSWERS = {
  /** Makes the moves as far as they are legal. It solves nothing, but it runs a function. */
  replay(game: Game, { start, moves }: { start: string; moves: string[] }) {
    const played: Legal[] = [];
    let position = start;
    const { fault: refusal } = attempt(() => {
      for (const typed of moves) {
        const move = game.move(position, typed);
        played.push(legal(move));
        position = move.after;
      }
    });
    const now = game.moves(position);
    return {
      position: now.position,
      legal: now.moves.map(legal),
      complete: now.complete,
      played,
      refusal,
    };
  },
  explain(game: Game, { position }: { position: string }) {
    const { outcome, number, moves } = game.explain(position);
    return {
      outcome,
      number,
      moves: moves.map((it): Judged => ({ ...legal(it), wins: it.wins, number: it.number })),
    };
  },
  choose: (game: Game, asked: { position: string; mistakes: number; seed: number }) =>
    game.choose(asked.position, asked),
  /** A small board may have only shorter puzzles than are asked for. */
  puzzle(game: Game, { board, turns, seed }: { board: string; turns: number; seed: number }) {
    for (let found = turns; found >= 2; found--) {
      const start = game.puzzle(board, found, seed);
      if (start) return { start, turns: found };
    }
    throw new NimtabError("this board is too small for a puzzle", "choose a larger one");
  },
  sequence: (game: Game, { last }: { last: number }) => game.sequence(last),
  source: (game: Game, asked: { last: number; language: Language }) =>
    game.sourceCode(asked.last, asked.language),
  contest: (
    game: Game,
    asked: Contest & { input: string; version: number; layout: Layout; board: string },
  ) => game.answer(asked.input, asked.layout, asked.board, asked),
};

export type Kind = keyof typeof ANSWERS;
export type Answer<K extends Kind> = ReturnType<(typeof ANSWERS)[K]>;

/** The game that a question is about. */
export interface Rules {
  game: string;
  rule: Rule | undefined;
  measure: Measure;
}

export type Question<K extends Kind = Kind> = {
  [Own in K]: Rules & { kind: Own } & Parameters<(typeof ANSWERS)[Own]>[1];
}[K];

/** A text that only this question has. A contest's input may be huge, so its version stands for it. */
export const keyOf = (question: Question): string =>
  JSON.stringify({ ...question, input: undefined });

export function faultOf(message: string, advice: string | null = null): Fault {
  return { message, advice, command: null, excerpt: null, line: null };
}

export function attempt<T>(work: () => T): Result<T> {
  try {
    return { value: work() };
  } catch (error) {
    if (!(error instanceof NimtabError)) return { fault: faultOf(`the solver failed: ${error}`) };
    const { message, advice, command, excerpt, line } = error;
    return { fault: { message, advice, command, excerpt, line } };
  }
}

/** Each game may hold 32 MiB. */
const MOST_GAMES = 3;
const MOST_REPLAYS = 8;

/** What `kept` has for `key`, or else what `make` gives. Past `most`, it forgets what was used longest ago. */
function recall<T>(
  kept: Map<string, T>,
  most: number,
  key: string,
  make: () => T,
  drop?: (old: T) => void,
): T {
  const found = kept.get(key) ?? make();
  kept.delete(key);
  kept.set(key, found);
  for (const [oldKey, old] of [...kept].slice(0, -most)) {
    kept.delete(oldKey);
    drop?.(old);
  }
  return found;
}

/**
 * The engine, with the games that were asked about last. The page has one for the rules, which take no time, and each
 * worker has one for all else.
 */
export class Engine {
  readonly #games = new Map<string, Game>();
  readonly #replays = new Map<string, Result<Answer<"replay">>>();

  constructor(
    private readonly nimtab: Nimtab,
    private readonly onProgress?: Progress,
  ) {}

  open({ game, rule, measure }: Rules): Result<Game> {
    const make = (): Game =>
      this.nimtab.game(wordsOf(game), { rule, measure, onProgress: this.onProgress });
    const key = JSON.stringify([game, rule, measure]);
    return attempt(() => recall(this.#games, MOST_GAMES, key, make, (old) => old.free()));
  }

  answer<K extends Kind>(question: Question<K>): Result<Answer<K>> {
    const { value: game, fault } = this.open(question);
    if (fault) return { fault };
    return attempt(() => Reflect.apply(ANSWERS[question.kind], undefined, [game, question]));
  }

  /** The same as `answer`, but remembered, since each drawing of a position asks it again. */
  replay(question: Question<"replay">): Result<Answer<"replay">> {
    return recall(this.#replays, MOST_REPLAYS, keyOf(question), () =>
      this.answer<"replay">(question),
    );
  }
}
