/** The page's one state. `actions.ts` changes it, and `scene.ts` tells what it shows. */

import type { Fault } from "../../module/error.js";
import type { Game } from "../../module/index.js";
import { type Line, type Link, lineFrom, nextSeats, read, type Seats } from "./address.js";
import { familyOf, heapsOf, rowsOf, usualStart, wordsOf } from "./games.js";
import type { Input } from "./input.js";
import {
  type Answer,
  attempt,
  type Engine,
  faultOf,
  type Kind,
  keyOf,
  type Question,
  type Result,
  type Rules,
} from "./questions.js";
import { counted } from "./words.js";

export interface State extends Link {
  /** The answers that have come, by the keys of their questions. */
  answers: ReadonlyMap<string, Result<unknown>>;
  /** It draws nimtab's moves and the puzzles, and changes after each. */
  seed: number;
  /** What the last action could not do. */
  notice: Fault | undefined;
  /** While a game is being typed, the entry of the list that was chosen for that. */
  offer: string | undefined;
  /** The first end of a move. */
  chosen: number | undefined;
  /** When a person last made a move with a pointer, in milliseconds. */
  movedAt: number;
  editing: "no" | "started" | "changed";
  /** Whether the puzzle shows its marks. */
  isRevealed: boolean;
  /** A position and a move that are typed, but not used yet; and why that position was refused. */
  typedPosition: string | undefined;
  positionFault: Fault | undefined;
  typedMove: string;
  input: Input;
  /** The input that an example, a file or Clear has taken the place of. */
  formerInput: string;
  /** Whether Answer was pressed for the input as it is. */
  isAsked: boolean;
}

/** What belongs to one game on the screen, and does not outlast a new address or another view. */
export const AT_REST = {
  notice: undefined,
  chosen: undefined,
  editing: "no",
  isRevealed: false,
} as const;

/** The state before any address is read. */
export function blank(seed: number): State {
  return {
    ...read("").link,
    ...AT_REST,
    answers: new Map(),
    seed,
    offer: undefined,
    movedAt: Number.NEGATIVE_INFINITY,
    typedPosition: undefined,
    positionFault: undefined,
    typedMove: "",
    input: { text: "", from: 0, to: 0, version: 0 },
    formerInput: "",
    isAsked: false,
  };
}

/** Values are those of the normal rule. */
export function rulesOf({ game, rule, view }: Link): Rules {
  return { game, rule: view === "values" ? "normal" : rule || undefined, measure: "outcome" };
}

export function answerTo<K extends Kind>(
  state: State,
  question: Question<K>,
): Result<Answer<K>> | undefined {
  return state.answers.get(keyOf(question as Question)) as Result<Answer<K>> | undefined;
}

export type LineName = "play" | "puzzle";

export const shownLine = ({ view }: Link): LineName => (view === "puzzles" ? "puzzle" : "play");

export const seatsOf = (link: Link, name: LineName): Seats =>
  name === "puzzle" ? "you" : link.seats;

/** Whether the move after `at` others is nimtab's. */
export function isNimtabs(seats: Seats, at: number): boolean {
  return seats !== "friends" && at % 2 === (seats === "you" ? 1 : 0);
}

export function startOf(link: Link, name: LineName, game: Game): string {
  return (
    link[name].start ||
    usualStart(name === "puzzle" ? "brom" : link.game, game.parameters?.length ?? 1)
  );
}

export function replayOf(link: Link, name: LineName, game: Game, at: number): Question<"replay"> {
  // The moves are the same under either rule.
  const rules = { game: link.game, rule: undefined, measure: "outcome" } as const;
  return {
    kind: "replay",
    ...rules,
    start: startOf(link, name, game),
    moves: link[name].moves.slice(0, at),
  };
}

/** The rules answer at once. Only a function, which may run for seconds, waits for a worker. */
export function replayed(
  state: State,
  engine: Engine,
  game: Game,
  question: Question<"replay">,
): Result<Answer<"replay">> | undefined {
  return game.parameters ? answerTo<"replay">(state, question) : engine.replay(question);
}

export function hasView(link: Link, engine: Engine, view: Link["view"]): boolean {
  const family = familyOf(link.game);
  // A game that clears cells has no distances, which a puzzle needs.
  const puzzles = family === "grid" && !engine.open(rulesOf(link)).value?.clears;
  return {
    play: family !== "graph",
    puzzles,
    values: family === "heap" || family === "bowling",
    contest: true,
  }[view];
}

/** More would not fit a screen, and would be slow to draw. */
export const MOST = { heaps: 12, pins: 60, columns: 26 };

/** The plain form of a position that a game may start from here. */
export function readStart(link: Link, game: Game, text: string): Result<string> {
  const read = attempt(() => game.read(text));
  if (read.fault) return read;
  const [family, columns] = [familyOf(link.game), rowsOf(read.value)[0]?.length ?? 0];
  const limits = {
    heap: [heapsOf(read.value).length, MOST.heaps, "heap"],
    bowling: [columns, MOST.pins, "place"],
    grid: [columns, MOST.columns, "column"],
    graph: [0, 0, ""],
  } as const;
  const [count, most, noun] = limits[family];
  if (count <= most) return read;
  const cause = `this position has ${counted(count, noun)}, and at most ${most} are drawn here`;
  // Any other name might need quotes in a shell.
  const words = wordsOf(link.game).replace(/^bowling\s+/, "bowling -k ");
  const command = /^[\w .:,-]+$/.test(words)
    ? `nimtab explain ${words} --rule ${game.rule} '${read.value}'`
    : null;
  return { fault: { ...faultOf(cause, "the program nimtab can explain it"), command } };
}

/** A line with only what the rules allow of it, and why the rest is left out. */
function soundLine(
  state: State,
  name: LineName,
  engine: Engine,
  game: Game,
): [Line, Fault | undefined] {
  const line = state[name];
  const { value: start, fault } = line.start
    ? readStart(state, game, line.start)
    : { value: "", fault: undefined };
  if (fault) return [lineFrom(""), fault];
  const own = { ...state, [name]: { ...line, start } };
  // A function's moves are checked only as far as they are shown.
  const replay = replayed(
    own,
    engine,
    game,
    replayOf(own, name, game, game.parameters ? line.at : line.moves.length),
  )?.value;
  const moves = replay?.refusal ? line.moves.slice(0, replay.played.length) : line.moves;
  const at = Math.min(line.at, moves.length);
  // A line never rests where nimtab has already replied, so a person cannot move in its place.
  const sound = {
    start,
    moves,
    at: at < moves.length && isNimtabs(seatsOf(state, name), at) ? at + 1 : at,
  };
  const refusal = replay?.refusal && {
    ...replay.refusal,
    message: `move ${moves.length + 1} is left out: ${replay.refusal.message}`,
  };
  return [sound, refusal];
}

/** The nearest state that makes sense. Every action ends with this, so nothing else has to check a state. */
export function settled(given: State, engine: Engine): State {
  const state = { ...given };
  if (!hasView(state, engine, state.view))
    state.view = hasView(state, engine, "play") ? "play" : "contest";
  if (state.play.moves.length === 0) state.seats = nextSeats(state);
  if (!hasView(state, engine, "puzzles")) state.puzzle = lineFrom("");
  const game = engine.open({ ...rulesOf(state), rule: undefined }).value;
  for (const name of ["play", "puzzle"] as const) {
    const [line, fault] = game
      ? soundLine(state, name, engine, game)
      : [lineFrom(state[name].start), undefined];
    state[name] = line;
    state.notice ??= fault;
  }
  if (state.play.moves.length === 0) state.seats = nextSeats(state);
  return state;
}
