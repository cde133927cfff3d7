/** The views Play and Puzzles: a position, its marks, and an opponent. */

import { NimtabError } from "../module/error.js";
import type { Explanation, Measure, Move } from "../module/index.js";
import { from, go, type State, startOf } from "./address.js";
import { preview, showBoard } from "./board.js";
import { button, counted, field, grouped, make, part, refill } from "./dom.js";
import { familyOf, rowsOf } from "./games.js";
import { showHeaps } from "./heaps.js";
import { chip, legend, type Marks } from "./marks.js";
import { ask } from "./solver.js";
import { attempt, showResults, type Visit } from "./visit.js";

/** On this share of its turns, an opponent throws a win away. */
const MISTAKES = { perfect: 0, fair: 20, easy: 60 };
/** The milliseconds before a reply, in which a person sees their own move. */
const PAUSE = 600;
/** More would not fit a screen, and would be slow to draw. */
const MOST = { heaps: 12, pins: 60, moves: 200 };
/** The engine has distances for every position of so many cells. A larger one may be a sum, which has none. */
const MOST_MEASURED = 25;

let isEditing = false;
let isTyping = false;
let isRevealed = false;
let areLosingShown = false;

/** A puzzle is played against perfect play, and shows no marks until they are asked for. */
function settings(state: State): Pick<State, "opponent" | "first" | "marks"> {
  return state.view === "puzzles"
    ? { opponent: "perfect", first: "you", marks: isRevealed ? "distance" : "none" }
    : state;
}

function hasDistances(state: State): boolean {
  return familyOf(state.game) === "grid" && rowsOf(startOf(state)).join("").length <= MOST_MEASURED;
}

function isNimtabsTurn(state: State, at: number): boolean {
  const { opponent, first } = settings(state);
  return opponent !== "friend" && at % 2 === (first === "you" ? 1 : 0);
}

function player(state: State, at: number): string {
  if (settings(state).opponent === "friend") return `Player ${(at % 2) + 1}`;
  return isNimtabsTurn(state, at) ? "nimtab" : "You";
}

function showStatus(state: State, now: Explanation, marks: Marks): void {
  const isWinning = now.outcome === "winning";
  const [mover, winner] = [player(state, state.at), player(state, state.at + (isWinning ? 0 : 1))];
  const wins = winner === "You" ? "You win" : `${winner} wins`;
  const isOver = now.moves.length === 0;
  const lines =
    state.at > 0 ? [`${player(state, state.at - 1)} played ${state.moves[state.at - 1]}.`] : [];
  if (isOver) {
    lines.push("No move is left.");
  } else if (marks) {
    const length = marks === "distance" ? ` in ${counted(Number(now.number), "move")}` : "";
    lines.push(`${wins}${length} with best play.`);
    if (marks === "value" && now.number !== null)
      lines.push(`The nim-value is ${grouped(now.number)}.`);
  } else if (state.view === "puzzles") {
    const left = counted(Math.ceil(Number(now.number) / 2), "turn");
    lines.push(
      winner !== "You"
        ? state.at === 0
          ? "No move wins here: draw a new puzzle."
          : "The win is gone: go back, and try another move."
        : mover === "You"
          ? `Win in ${left}.`
          : "That keeps the win.",
    );
  }
  const head = isEditing
    ? "Set up the position"
    : isOver
      ? `${wins}!`
      : mover === "You"
        ? "Your move"
        : `${mover} to move`;
  const status = [make("strong", {}, head), ` ${lines.join(" ")}`];
  if (part("status").textContent !== `${head} ${lines.join(" ")}`)
    part("status").replaceChildren(...status);
}

function showOptions(now: Explanation, marks: Marks, play: (move: Move) => void): void {
  const list = (wins: boolean): HTMLElement => {
    const chips = now.moves
      .filter((move) => move.wins === wins)
      .slice(0, MOST.moves)
      .map((move) => {
        const item = chip(move, move.name, marks, play);
        for (const type of ["pointerenter", "focusin"])
          item.addEventListener(type, () => preview(move));
        for (const type of ["pointerleave", "focusout"])
          item.addEventListener(type, () => preview(undefined));
        return item;
      });
    return make("ul", { class: "chips" }, ...chips);
  };
  const title = (wins: boolean): string => {
    const count = now.moves.filter((move) => move.wins === wins).length;
    return (
      counted(count, `${wins ? "winning" : "losing"} move`) +
      (count > MOST.moves ? `, of which the first ${MOST.moves}` : "")
    );
  };
  // The losing moves are many, and are made only when they are shown.
  const losing = make("details", {}, make("summary", {}, title(false)));
  const fill = (): void => {
    areLosingShown = losing.open;
    if (losing.open && losing.children.length === 1) losing.append(list(false));
  };
  losing.open = areLosingShown;
  losing.addEventListener("toggle", fill);
  fill();
  const options = part("option-list");
  refill(
    options,
    [
      make("h3", {}, title(true)),
      list(true),
      losing,
      make("p", { class: "quiet" }, legend(marks, now)),
    ],
    () => options.querySelector("button, summary"),
  );
}

function showRecord(state: State): void {
  const steps = state.moves.map((move, index) =>
    make(
      "li",
      {},
      button(
        { "aria-current": index + 1 === state.at ? "step" : undefined },
        () => go(state, { at: index + 1 }),
        make("small", {}, `${index + 1}.`),
        move,
      ),
    ),
  );
  part("record").hidden = steps.length === 0;
  refill(part("record-list"), steps.slice(-MOST.moves), () =>
    part("record-list").querySelector("[aria-current]"),
  );
  // Against nimtab, a step goes to the next turn of the person's.
  const stride = (at: number, by: number): number =>
    at + (isNimtabsTurn(state, at + by) ? 2 * by : by);
  const targets = {
    back: stride(state.at, -1),
    forward: Math.min(stride(state.at, 1), state.moves.length),
  };
  for (const [id, at] of Object.entries(targets)) {
    const isPossible = at >= 0 && at !== state.at;
    part(id).ariaDisabled = String(!isPossible);
    part(id).onclick = () => isPossible && go(state, { at });
  }
  part("restart").onclick = () => go(state, from(state.start));
}

function expectDrawable({ state, rules }: Visit, position: string): void {
  const family = familyOf(state.game);
  const [count, most, noun, game] =
    family === "heap"
      ? [position.split(" ").length, MOST.heaps, "heap", state.game]
      : [
          family === "grid" ? 0 : position.length,
          MOST.pins,
          "place",
          state.game.replace(/bowling\s+/, "bowling -k "),
        ];
  if (count <= most) return;
  const command = `nimtab explain ${game} --rule ${rules.rule} ${position}`;
  throw new NimtabError(
    `this position has ${counted(count, noun)}, and at most ${most} are drawn here`,
    "the program nimtab can explain it",
    command,
  );
}

/** Shows the position as solved in `measure`. */
async function showPosition(visit: Visit, measure: Measure, marks: Marks): Promise<Explanation> {
  const { state, rules } = visit;
  const made = state.moves.slice(0, state.at);
  const { first, now, before } = await visit.wait(
    ask({ ...rules, measure }, "replay", startOf(state), made),
  );
  expectDrawable(visit, first);
  const family = familyOf(state.game);
  const isWaiting = isNimtabsTurn(state, state.at) && state.at === state.moves.length;
  const add = (name: string): void => go(state, { moves: [...made, name], at: state.at + 1 });
  const play = (move: Move): void => {
    if (!isWaiting && !isEditing && visit.isCurrent()) add(move.name);
  };
  const scene = {
    now,
    marks: isWaiting && !isEditing ? undefined : marks,
    last: state.at > 0 ? before.moves.find((move) => move.after === now.position) : undefined,
    play,
    edit: isEditing ? (position: string) => go(state, from(position), true) : undefined,
  };
  if (family === "heap") showHeaps(scene);
  else showBoard(scene, family === "bowling");
  showStatus(state, now, marks);
  part("options").hidden = !marks || family === "heap" || now.moves.length === 0;
  showOptions(part("options").hidden ? { ...now, moves: [] } : now, marks, play);
  const piece = family === "grid" ? "piece" : "pin";
  const single = now.moves.some((move) => move.places.length === 1)
    ? `, or one ${piece} twice`
    : "";
  part("how").textContent = isEditing
    ? `Choose a place to put a ${piece} on or take it off.`
    : now.moves.length === 0
      ? ""
      : family === "heap"
        ? `Choose what to leave of a heap${now.complete ? "" : "; not all moves are listed"}. Heaps are numbered afresh after each move. ${legend(marks, now)}`
        : `Choose the two ends of what you take${single}.${marks ? " ✓ is an end of a winning move." : ""}`;
  part("move-form").hidden = now.complete || family !== "heap";
  part("move-form").onsubmit = attempt(async () => {
    const typed = field("move").value;
    await visit.wait(ask(rules, "replay", startOf(state), [...made, typed]));
    field("move").value = "";
    if (!isWaiting) add(typed);
  });
  if (!isTyping) field("position").value = now.position;
  visit.showShape(now.position);
  showResults("fresh");
  return now;
}

function showControls({ state, rules, wait, shape }: Visit): void {
  const [family, isPuzzle] = [familyOf(state.game), state.view === "puzzles"];
  isEditing &&= family !== "heap" && !isPuzzle;
  part("match").hidden = isPuzzle;
  part("puzzle").hidden = !isPuzzle;
  part("first-field").hidden = state.opponent === "friend";
  part("edit").hidden = family === "heap";
  part("edit").ariaPressed = String(isEditing);
  part("edit").textContent = isEditing ? "Done" : "Edit pieces";
  part("edit").onclick = () => {
    isEditing = !isEditing;
    go(state, {});
  };
  part("reveal").ariaPressed = String(isRevealed);
  part("reveal").onclick = () => {
    isRevealed = !isRevealed;
    go(state, {});
  };
  part("new-puzzle").onclick = attempt(() => drawPuzzle({ state, rules, wait, shape }, false));
  for (const option of part<HTMLSelectElement>("marks").options) {
    option.hidden =
      option.value === "distance"
        ? !hasDistances(state)
        : option.value === "value" && family !== "grid" && rules.rule === "misere";
  }
  part("position-form").onsubmit = attempt(async () => {
    const { now } = await wait(ask(rules, "replay", field("position").value, []));
    isTyping = false;
    go(state, from(now.position));
  });
  showRecord(state);
}

async function drawPuzzle(
  { state, rules, wait, shape }: Pick<Visit, "state" | "rules" | "wait" | "shape">,
  replaces: boolean,
): Promise<void> {
  // A small board may have only shorter ones.
  for (let turns = Number(state.level); turns >= 2; turns--) {
    const puzzle = await wait(ask({ ...rules, measure: "distance" }, "puzzle", shape(), turns));
    if (!puzzle) continue;
    isRevealed = false;
    return go(state, { ...from(puzzle), level: String(turns) as State["level"] }, replaces);
  }
  throw new NimtabError("this board is too small for a puzzle", "choose a larger one");
}

export async function showPlay(visit: Visit): Promise<void> {
  const { state, rules, wait } = visit;
  const [{ opponent, marks: asked }, isGrid] = [settings(state), familyOf(state.game) === "grid"];
  showControls(visit);
  // A puzzle is never a full board, so that stands for the size of the next one.
  if (state.view === "puzzles" && !startOf(state).includes("0") && state.moves.length === 0) {
    visit.showShape(startOf(state));
    return drawPuzzle(visit, true);
  }
  // Heaps have no distances, and nim-values only under the normal rule.
  const onHeaps = asked === "outcome" || rules.rule === "misere" ? "outcome" : "value";
  const lacksDistances = state.view === "play" && !hasDistances(state);
  const onGrid = (it: Measure): Measure => (it === "distance" && lacksDistances ? "outcome" : it);
  const marks = asked === "none" ? undefined : isGrid ? onGrid(asked) : onHeaps;
  field("marks").value = marks ?? "none";
  const measure = !isGrid
    ? "outcome"
    : state.view === "puzzles"
      ? "distance"
      : (marks ?? "outcome");
  // Who wins is solved in milliseconds, so that shows first if the rest takes a while.
  const early = measure !== "outcome" && state.view === "play" && visit.isNewGame;
  if (early) await showPosition(visit, "outcome", "outcome");
  const now = await showPosition(visit, measure, marks);
  if (
    opponent === "friend" ||
    isEditing ||
    !isNimtabsTurn(state, state.at) ||
    state.at < state.moves.length
  )
    return;
  const seed = Math.floor(Math.random() * 2 ** 32);
  const choice = ask(
    { ...rules, measure: lacksDistances ? "outcome" : "distance" },
    "choose",
    now.position,
    MISTAKES[opponent],
    seed,
  );
  const [reply] = await wait(Promise.all([choice, new Promise((done) => setTimeout(done, PAUSE))]));
  if (reply) go(state, { moves: [...state.moves, reply], at: state.at + 1 }, true);
}

for (const type of ["input", "blur"])
  part("position").addEventListener(type, () => {
    isTyping = type === "input";
  });
// A pasted board may have a row on each line, but Enter alone still sends the form.
part("position").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  part<HTMLFormElement>("position-form").requestSubmit();
});
