/** Runs the engine off the main thread, and keeps the games that were asked about last. */

import type { Fault } from "../module/error.js";
import { type Game, load, type Measure, NimtabError, type Rule } from "../module/index.js";

/** Each may hold 32 MiB. */
const MOST_KEPT = 3;

export interface Rules {
  game: string;
  rule: Rule | undefined;
  measure: Measure;
}

/** What the page may ask of a game. */
const QUESTIONS = {
  rule: (game: Game) => game.rule,
  /** The start in its plain form, the position after `moves`, and the one before the last of them. */
  replay(game: Game, start: string, moves: string[]) {
    const first = game.explain(start);
    let [before, position] = [first.position, first.position];
    moves.forEach((move, index) => {
      try {
        [before, position] = [position, game.after(position, move)];
      } catch (error) {
        if (error instanceof NimtabError) error.message = `move ${index + 1}: ${error.message}`;
        throw error;
      }
    });
    const explain = (text: string) => (text === first.position ? first : game.explain(text));
    return { first: first.position, now: explain(position), before: explain(before) };
  },
  choose: (game: Game, position: string, mistakes: number, seed: number) =>
    game.choose(position, { mistakes, seed }),
  puzzle: (game: Game, board: string, moves: number) => game.puzzle(board, moves),
  sequence: (game: Game, last: number) => game.sequence(last),
  answer: (game: Game, ...asked: Parameters<Game["answer"]>) => game.answer(...asked),
};

export type Questions = typeof QUESTIONS;

export interface Request {
  id: number;
  rules: Rules;
  question: keyof Questions;
  asked: unknown[];
}

export type Reply = { id: number } & (
  | { share: number }
  | { answer: unknown }
  | { failure: Fault }
);

const nimtab = load();
const games = new Map<string, Game>();
let current = 0;
let reported = 0;

const send = (reply: Reply): void => postMessage(reply);

function onProgress(share: number): void {
  if (performance.now() - reported < 50) return;
  reported = performance.now();
  send({ id: current, share });
}

addEventListener(
  "message",
  async ({ data: { id, rules, question, asked } }: MessageEvent<Request>) => {
    try {
      const [loaded, key] = [await nimtab, JSON.stringify(rules)];
      const game = games.get(key) ?? loaded.game(rules.game, { ...rules, onProgress });
      games.delete(key);
      games.set(key, game);
      for (const [old, unused] of [...games].slice(0, -MOST_KEPT)) {
        unused.free();
        games.delete(old);
      }
      current = id;
      send({ id, answer: Reflect.apply(QUESTIONS[question], undefined, [game, ...asked]) });
    } catch (error) {
      const advice =
        "reload the page; it needs a browser with WebAssembly and its vector instructions";
      const { message, ...rest } =
        error instanceof NimtabError
          ? error
          : new NimtabError(`the solver failed: ${error}`, advice);
      send({ id, failure: { message, ...rest } });
    }
  },
);
