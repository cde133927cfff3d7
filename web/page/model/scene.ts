/** What a state shows, and which questions that needs. Both follow from the state alone. */

import type { Fault } from "../../module/error.js";
import type { Game, Layout, Measure } from "../../module/index.js";
import type { Line, Seats } from "./address.js";
import { familyOf, heapsOf, LAYOUTS, rowsOf, sizeOf } from "./games.js";
import type { Answer, Engine, Legal, Question } from "./questions.js";
import {
  answerTo,
  isNimtabs,
  replayed,
  replayOf,
  rulesOf,
  type State,
  seatsOf,
  shownLine,
  startOf,
} from "./state.js";

/** On this share of its turns, an opponent throws a win away. */
const MISTAKES = { perfect: 0, fair: 20, easy: 60, friend: 0 };
/** The engine has distances for every position of so many cells. */
const MOST_MEASURED = 25;
/** For each count of a heap's numbers, the largest bound whose heaps the engine lists. */
const LARGEST_BOUNDS = [65_536, 255, 39, 15, 8, 5];

/** What the marks tell, or `undefined` for none. */
export type Marks = Measure | undefined;

/** A position of Play or of Puzzles. */
export interface Scene {
  line: Line;
  seats: Seats;
  /** These are missing while a puzzle is drawn, or a function is being run. */
  position: string | undefined;
  legal: Legal[] | undefined;
  /** Whether `legal` has all the moves. */
  complete: boolean;
  /** The move that led here. */
  last: Legal | undefined;
  isOver: boolean;
  isNimtabsTurn: boolean;
  /** What the solver has said of this very position, and which marks that gives. */
  verdict: Answer<"explain"> | undefined;
  marks: Marks;
  /** Why something is missing. */
  fault: Fault | undefined;
  /** All that it needs, answered or not. */
  questions: Question[];
}

/** The marks that this game can have, with the most telling first. */
export function offeredMarks(state: State, game: Game): Measure[] {
  const isGrid = familyOf(state.game) === "grid";
  const isSmall = rowsOf(startOf(state, shownLine(state), game)).join("").length <= MOST_MEASURED;
  if (isGrid)
    return isSmall && !game.clears ? ["distance", "outcome", "value"] : ["outcome", "value"];
  return game.rule === "normal" ? ["value", "outcome"] : ["outcome"];
}

/** The marks that are asked for, or else the nearest that the game has. */
export function askedMarks(state: State, game: Game): Marks {
  if (state.view === "puzzles") return state.isRevealed ? "outcome" : undefined;
  const offered = offeredMarks(state, game);
  return state.marks === "none"
    ? undefined
    : (offered.find((it) => it === state.marks) ?? offered[0]);
}

export function sceneOf(state: State, engine: Engine, game: Game): Scene {
  const name = shownLine(state);
  const [line, seats, rules, start] = [
    state[name],
    seatsOf(state, name),
    rulesOf(state),
    startOf(state, name, game),
  ];
  const scene: Scene = {
    line,
    seats,
    position: undefined,
    legal: undefined,
    complete: true,
    last: undefined,
    isOver: false,
    isNimtabsTurn: false,
    verdict: undefined,
    marks: undefined,
    fault: undefined,
    questions: [],
  };
  const ask = <Q extends Question>(question: Q): Answer<Q["kind"]> | undefined => {
    const result = answerTo(state, question as Question);
    scene.questions.push(question);
    scene.fault ??= result?.fault;
    return result?.value as Answer<Q["kind"]> | undefined;
  };
  if (name === "puzzle" && !start.includes("0") && line.moves.length === 0) {
    ask({
      kind: "puzzle",
      ...rules,
      measure: "distance",
      board: sizeOf(start),
      turns: Number(state.level),
      seed: state.seed,
    });
    return scene;
  }

  const replay = replayOf(state, name, game, line.at);
  if (game.parameters) ask(replay);
  const { value: now, fault } = replayed(state, engine, game, replay) ?? {};
  scene.fault ??= fault;
  scene.isNimtabsTurn = isNimtabs(seats, line.at) && state.editing === "no";
  if (!now) {
    // A function's move was listed with what it leaves, so it can be drawn before the function has run again.
    const before =
      line.at > 0
        ? answerTo<"replay">(state, replayOf(state, name, game, line.at - 1))?.value
        : undefined;
    const last = before?.legal.find((move) => move.name === line.moves[line.at - 1]);
    const heaps = heapsOf(before?.position ?? "").flatMap((heap, index) =>
      index === last?.places[0] ? (last.leaves ?? []) : [heap],
    );
    return { ...scene, last, position: line.at === 0 ? start : last && heaps.join(" ") };
  }
  const { position, legal, complete } = now;
  Object.assign(scene, {
    position,
    legal,
    complete,
    last: now.played.at(-1),
    isOver: legal.length === 0,
  });
  scene.isNimtabsTurn &&= !scene.isOver;
  if (scene.isOver) return scene;

  const [marks, hasDistances] = [
    askedMarks(state, game),
    offeredMarks(state, game).includes("distance"),
  ];
  const explain = (measure: Measure) => ask({ kind: "explain", ...rules, measure, position });
  if (name === "puzzle") {
    scene.verdict = explain(hasDistances ? "distance" : "outcome");
    scene.marks = scene.verdict && marks;
  } else if (marks) {
    // On a board, who wins takes milliseconds, so that shows first. On heaps it comes with the values.
    const first = explain("outcome");
    const whole =
      familyOf(state.game) !== "grid" || marks === "outcome" ? first : first && explain(marks);
    scene.verdict = whole ?? first;
    scene.marks = whole ? marks : first && "outcome";
  }
  if (scene.isNimtabsTurn && (scene.verdict || !scene.fault)) {
    const mistakes = name === "puzzle" ? 0 : MISTAKES[state.opponent];
    ask({
      kind: "choose",
      ...rules,
      measure: hasDistances ? "distance" : "outcome",
      position,
      mistakes,
      seed: state.seed,
    });
  }
  return scene;
}

/** The last heap of the view Values. */
export function lastHeap(state: State, game: Game): number {
  return Math.min(Number(state.last), LARGEST_BOUNDS[(game.parameters?.length ?? 1) - 1] ?? 0);
}

export function sequenceOf(state: State, game: Game): Question<"sequence"> {
  return { kind: "sequence", ...rulesOf(state), last: lastHeap(state, game) };
}

/** The question for source code, if that is the format. */
export function sourceOf(state: State, game: Game): Question<"source"> | undefined {
  const language = (["cpp", "python", "rust"] as const).find((it) => it === state.format);
  return language && { kind: "source", ...rulesOf(state), last: lastHeap(state, game), language };
}

export function layoutOf({ game, layout }: State): Layout {
  const layouts = LAYOUTS[familyOf(game)].map(([name]) => name);
  return layouts.find((it) => it === layout) ?? layouts[0] ?? "lines";
}

/** The contests on pins have their own words. */
export const takesWords = (state: State): boolean =>
  familyOf(state.game) !== "bowling" || layoutOf(state) === "lines";

export const takesRows = (state: State, game: Game): boolean =>
  familyOf(state.game) === "heap" && (game.parameters?.length ?? 1) === 1;

export function contestOf(state: State, game: Game): Question<"contest"> {
  return {
    kind: "contest",
    ...rulesOf(state),
    input: state.input.text,
    version: state.input.version,
    layout: layoutOf(state),
    board: state.board,
    words: takesWords(state) ? [state.win, state.lose] : undefined,
    rows: takesRows(state, game) && state.heaps === "rows",
  };
}

/** The questions that the state still waits for, in the order in which to answer them. */
export function wanted(state: State, engine: Engine): Question[] {
  const game = engine.open(rulesOf(state)).value;
  if (!game) return [];
  const needed = {
    play: () => sceneOf(state, engine, game).questions,
    puzzles: () => sceneOf(state, engine, game).questions,
    values: () => [sequenceOf(state, game), sourceOf(state, game) ?? []].flat(),
    contest: () => (state.isAsked ? [contestOf(state, game)] : []),
  };
  return (needed[state.view]() as Question[]).filter((question) => !answerTo(state, question));
}

/** The move that a choice of these two places makes, which may be the same place. */
export function moveBetween(
  scene: Scene,
  game: Game,
  one: number,
  other: number,
): Legal | undefined {
  const [first, last] = [Math.min(one, other), Math.max(one, other)];
  return scene.legal?.find(
    ({ places }) => places[0] === first && (game.clears ? first : places.at(-1)) === last,
  );
}

/** The places by which a move is chosen. One that clears cells is chosen by its first alone. */
export function endsOf({ places }: Legal, game: Game): (number | undefined)[] {
  return game.clears ? [places[0]] : [places[0], places.at(-1)];
}
