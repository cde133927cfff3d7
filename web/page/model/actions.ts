/** All that can happen to the state. Each action is a pure function, which gives the fields that it changes. */

import { type Line, lineFrom, nextSeats, read, type Settings } from "./address.js";
import { example, familyOf, fullBoard, offerOf, sizeOf } from "./games.js";
import { atLine, edited, replaced, turnedTo } from "./input.js";
import {
  type Answer,
  attempt,
  type Engine,
  faultOf,
  keyOf,
  type Question,
  type Result,
} from "./questions.js";
import { endsOf, layoutOf, moveBetween, type Scene, sceneOf, takesRows, wanted } from "./scene.js";
import {
  AT_REST,
  isNimtabs,
  readStart,
  rulesOf,
  type State,
  seatsOf,
  settled,
  shownLine,
  startOf,
} from "./state.js";
import { counted } from "./words.js";

type Change = Partial<State>;

/** The state as it is, and the rules. */
interface Now {
  state: State;
  engine: Engine;
}

/** So many answers are kept, which lets a person step back through a game with no wait. */
const MOST_ANSWERS = 48;
/** Two taps within so many milliseconds are one double tap. */
const DOUBLE_TAP = 350;

export const STOPPED = faultOf("you stopped the solver", "try again, or choose something smaller");

const nextSeed = ({ seed }: State): number => (Math.imul(seed, 1664525) + 1013904223) >>> 0;

function sceneNow({ state, engine }: Now): Scene | undefined {
  const game = engine.open(rulesOf(state)).value;
  return game && (state.view === "play" || state.view === "puzzles")
    ? sceneOf(state, engine, game)
    : undefined;
}

const withLine = (state: State, line: Line): Change => ({
  [shownLine(state)]: line,
  chosen: undefined,
});

function withMove(state: State, move: string): Change {
  const { start, moves, at } = state[shownLine(state)];
  return withLine(state, { start, moves: [...moves.slice(0, at), move], at: at + 1 });
}

const mayMove = (state: State, scene: Scene): boolean =>
  !scene.isNimtabsTurn && state.editing === "no";

/** A new game of Play from this position. */
const startingFrom = (start: string): Change => ({
  play: lineFrom(start),
  chosen: undefined,
  typedPosition: undefined,
  positionFault: undefined,
});

/** A puzzle of the same size that is still to be drawn. */
function nextPuzzle(state: State): Change {
  const start = state.puzzle.start && fullBoard(sizeOf(state.puzzle.start));
  return { puzzle: lineFrom(start), isRevealed: false, chosen: undefined, seed: nextSeed(state) };
}

/** The moves so far were made under other rules, but the position that they started from is kept if it fits. */
function withRules({ state, engine }: Now, change: Partial<Pick<State, "game" | "rule">>): Change {
  const next = { ...state, ...change };
  const game = engine.open({ ...rulesOf(next), rule: undefined }).value;
  const isAkin = familyOf(next.game) === familyOf(state.game);
  const fits = isAkin && !(game && readStart(next, game, state.play.start).fault);
  return {
    ...change,
    ...nextPuzzle(state),
    play: lineFrom(fits ? state.play.start : ""),
    positionFault: undefined,
    ...(isAkin ? {} : { typedPosition: undefined, editing: "no" }),
  };
}

function withInput(state: State, text: string): Change {
  return {
    input: replaced(state.input, text),
    formerInput: (!state.input.isExample && state.input.text) || state.formerInput,
    isAsked: false,
  };
}

function withAnswers(state: State, added: [string, Result<unknown>][]): Change {
  return { answers: new Map([...state.answers, ...added].slice(-MOST_ANSWERS)) };
}

const ACTIONS = {
  /** The address has changed. A link at the end of a sentence often brings a sign along, which is dropped if that mends it. */
  open({ state, engine }: Now, hash: string): Change {
    const [whole, trimmed] = [hash, hash.replace(/(?:[.,;:!?)\]>'"]|%22|%3E)+$/, "")].map(
      (text) => {
        const { link, complaints } = read(text);
        const notice =
          complaints[0] === undefined
            ? undefined
            : faultOf(`the address ${complaints[0]}`, "check that the link was copied whole");
        const opened = settled(
          { ...state, ...AT_REST, ...link, notice, offer: undefined, positionFault: undefined },
          engine,
        );
        if (opened.view !== link.view)
          opened.notice ??= faultOf(`this game has no view \`${link.view}\``);
        return { opened, isSound: !opened.notice && !engine.open(rulesOf(opened)).fault };
      },
    );
    return (whole?.isSound || !trimmed?.isSound ? whole : trimmed)?.opened ?? {};
  },
  show: (_: Now, view: State["view"]): Change => ({ ...AT_REST, view }),
  chooseGame: (now: Now, game: string): Change => ({
    ...withRules(now, { game }),
    offer: undefined,
  }),
  /** The list of games keeps its entry, even if the text passes through the name of another. */
  typeGame: (now: Now, typed: string): Change => ({
    ...withRules(now, { game: `${familyOf(now.state.game)} ${typed}` }),
    offer: now.state.offer ?? offerOf(now.state.game).game,
  }),
  setRule: (now: Now, rule: State["rule"]): Change => withRules(now, { rule }),
  /** Any setting that leaves the games as they are. */
  set: (
    _: Now,
    change: Partial<
      Pick<Settings, "marks" | "last" | "format" | "layout" | "heaps" | "board" | "win" | "lose">
    >,
  ): Change => change,
  /** Other players take over at once only if no person has moved yet, so that no move is ever credited to another. */
  setPlayers({ state }: Now, change: Partial<Pick<Settings, "opponent" | "first">>): Change {
    const isUntouched = state.play.moves.every((_, at) => isNimtabs(state.seats, at));
    const restarts = isUntouched && nextSeats({ ...state, ...change }) !== state.seats;
    return {
      ...change,
      ...(restarts ? { play: lineFrom(state.play.start), chosen: undefined } : {}),
    };
  },
  /** A full board like `5x5`, or a row like `1x10`. */
  setSize({ state }: Now, size: string): Change {
    const start = fullBoard(size);
    return state.view === "puzzles"
      ? { ...nextPuzzle(state), puzzle: lineFrom(start) }
      : startingFrom(familyOf(state.game) === "bowling" ? start.replace("/", "") : start);
  },

  /** A tap on a place of the board or the row. */
  press(now: Now, place: number): Change {
    const [{ state, engine }, scene] = [now, sceneNow(now)];
    const game = engine.open(rulesOf(state)).value;
    if (!game || scene?.position === undefined) return {};
    if (state.editing !== "no") {
      let at = 0;
      const start = scene.position.replace(/[01]/g, (digit) =>
        at++ === place ? String(1 - Number(digit)) : digit,
      );
      return { ...startingFrom(start), editing: "changed" };
    }
    if (!mayMove(state, scene)) return {};
    const first = game.clears ? place : state.chosen;
    const move = first === undefined ? undefined : moveBetween(scene, game, first, place);
    if (move) return withMove(state, move.name);
    const begins =
      place !== state.chosen && scene.legal?.some((it) => endsOf(it, game).includes(place));
    return { chosen: begins ? place : undefined };
  },
  letGo: (): Change => ({ chosen: undefined }),
  /** A move from a list. A pointer gives its `time`, since the second half of a double tap would hit the other player's list. */
  play(now: Now, move: string, time?: number): Change {
    const [{ state }, scene] = [now, sceneNow(now)];
    const isListed = [...(scene?.legal ?? []), ...(scene?.verdict?.moves ?? [])].some(
      (it) => it.name === move,
    );
    if (!scene || !isListed || !mayMove(state, scene)) return {};
    if (time === undefined) return withMove(state, move);
    return time - state.movedAt < DOUBLE_TAP ? {} : { ...withMove(state, move), movedAt: time };
  },
  typeMove: (_: Now, typedMove: string): Change => ({ typedMove }),
  playTyped(now: Now): Change {
    const [{ state, engine }, scene] = [now, sceneNow(now)];
    const [game, position] = [engine.open(rulesOf(state)).value, scene?.position];
    if (!game || !scene || position === undefined || !mayMove(state, scene)) return {};
    // A worker checks a function's move, which is then taken back if it is not legal.
    const { value, fault } = attempt(() =>
      game.parameters ? state.typedMove : game.move(position, state.typedMove).name,
    );
    return fault ? { notice: fault } : { ...withMove(state, value), typedMove: "" };
  },
  /** Where the position is too large to solve, nimtab may still make some legal move. */
  guess(now: Now): Change {
    const scene = sceneNow(now);
    const move = scene?.isNimtabsTurn
      ? scene.legal?.[(now.state.seed >>> 8) % scene.legal.length]
      : undefined;
    return move ? { ...withMove(now.state, move.name), seed: nextSeed(now.state) } : {};
  },
  /** Shows the position after so many moves, or after nimtab's reply to the last of them. */
  goTo({ state }: Now, at: number): Change {
    const line = state[shownLine(state)];
    return withLine(state, { ...line, at: Math.max(0, Math.min(at, line.moves.length)) });
  },
  /** Goes back to a person's last turn. */
  back({ state }: Now): Change {
    const [line, seats] = [state[shownLine(state)], seatsOf(state, shownLine(state))];
    const at = line.at - (isNimtabs(seats, line.at - 1) ? 2 : 1);
    return at < 0 ? {} : withLine(state, { ...line, at });
  },
  restart: ({ state }: Now): Change => ({
    ...withLine(state, lineFrom(state[shownLine(state)].start)),
    editing: "no",
  }),
  /** A new game from the position on show, for the players of the settings. */
  startHere: (now: Now): Change =>
    now.state.view === "play" ? startingFrom(sceneNow(now)?.position ?? now.state.play.start) : {},
  toggleEditing: ({ state }: Now): Change => ({
    editing:
      state.editing === "no" && state.view === "play" && familyOf(state.game) !== "heap"
        ? "started"
        : "no",
    chosen: undefined,
  }),
  typePosition: (_: Now, typedPosition: string): Change => ({
    typedPosition,
    positionFault: undefined,
  }),
  usePosition(now: Now): Change {
    const { state, engine } = now;
    const game = engine.open(rulesOf(state)).value;
    if (!game) return {};
    const typed = state.typedPosition ?? sceneNow(now)?.position ?? startOf(state, "play", game);
    const size =
      familyOf(state.game) === "grid" && /^\s*([1-9]\d?)\s*[x×]\s*([1-9]\d?)\s*$/i.exec(typed);
    const { value, fault } = readStart(
      state,
      game,
      size ? fullBoard(`${size[1]}x${size[2]}`) : typed,
    );
    return fault ? { positionFault: fault } : startingFrom(value);
  },

  newPuzzle: ({ state }: Now): Change => nextPuzzle(state),
  setLevel: ({ state }: Now, level: State["level"]): Change => ({ ...nextPuzzle(state), level }),
  toggleRevealed: ({ state }: Now): Change => ({ isRevealed: !state.isRevealed }),

  /** The page of the input that is on show has been edited. */
  typeInput: ({ state }: Now, page: string): Change => ({
    input: edited(state.input, page),
    isAsked: false,
  }),
  replaceInput: ({ state }: Now, text: string): Change => withInput(state, text),
  restoreInput: ({ state }: Now): Change => ({
    ...withInput(state, state.formerInput),
    formerInput: "",
  }),
  tryExample({ state, engine }: Now): Change {
    const game = engine.open(rulesOf(state)).value;
    const width =
      game && takesRows(state, game) && state.heaps === "rows"
        ? 0
        : (game?.parameters?.length ?? 1);
    const board = /^\d\d?x\d\d?$/.test(state.board) ? state.board : "5x5";
    const text = example(familyOf(state.game), layoutOf(state), board, width);
    return {
      ...withInput(state, text),
      input: { ...replaced(state.input, text), isExample: true },
      board,
      isAsked: true,
    };
  },
  turnInputTo: ({ state }: Now, at: number): Change => ({ input: turnedTo(state.input, at) }),
  goToLine: ({ state }: Now, line: number): Change => ({ input: atLine(state.input, line) }),
  answer: (): Change => ({ isAsked: true }),

  /** The solver has answered, perhaps long after the question mattered. */
  answered({ state, engine }: Now, question: Question, result: Result<unknown>): Change {
    const key = keyOf(question);
    const isWanted = wanted(state, engine).some((it) => keyOf(it) === key);
    if (isWanted && result.value && question.kind === "choose")
      return { ...withMove(state, result.value as string), seed: nextSeed(state) };
    if (isWanted && result.value && question.kind === "puzzle") {
      const { start, turns } = result.value as Answer<"puzzle">;
      const cause = `this board has no puzzle of ${counted(question.turns, "turn")}, so this one takes ${turns}`;
      return {
        puzzle: lineFrom(start),
        seed: nextSeed(state),
        notice: turns < question.turns ? faultOf(cause) : state.notice,
      };
    }
    return isWanted || question.kind === "explain" ? withAnswers(state, [[key, result]]) : {};
  },
  stop: ({ state, engine }: Now): Change =>
    withAnswers(
      state,
      wanted(state, engine).map((it) => [keyOf(it), { fault: STOPPED }]),
    ),
  retry: ({ state }: Now): Change => ({
    answers: new Map([...state.answers].filter(([, result]) => !result.fault)),
  }),
  dismiss: (): Change => ({}),
};

type Actions = typeof ACTIONS;

/** The name of an action, and then its arguments. */
export type Action = {
  [Name in keyof Actions]: Actions[Name] extends (now: Now, ...given: infer Given) => Change
    ? [Name, ...Given]
    : never;
}[keyof Actions];

export type Act = (...action: Action) => void;

export function update(state: State, engine: Engine, [name, ...given]: Action): State {
  const change: Change = Reflect.apply(ACTIONS[name], undefined, [{ state, engine }, ...given]);
  // A notice stays until the person does something else.
  return settled(
    { ...state, notice: name === "answered" ? state.notice : undefined, ...change },
    engine,
  );
}

/** Whether the back button should undo just this action. Otherwise it is part of the step before it. */
export function isStep(before: State, [name]: Action): boolean {
  if (name === "typeGame")
    return before.offer === undefined || before.play.moves.length + before.puzzle.moves.length > 0;
  if (name === "press") return before.editing !== "changed";
  return !["open", "answered", "guess", "set"].includes(name);
}
