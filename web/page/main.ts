/** Shows what the address says, and turns the settings into changes of the address. */

import { NimtabError } from "../module/error.js";
import { from, go, read, type Setting, type State, written } from "./address.js";
import { showContest } from "./contest.js";
import { field, make, part } from "./dom.js";
import { BOARDS, familyOf, fullBoard, OFFERS, offerOf, rowsOf, rulesInWords } from "./games.js";
import { showPlay } from "./play.js";
import { showValues } from "./plot.js";
import { abandon, ask, STOPPED } from "./solver.js";
import { showProblem, showResults, type Visit } from "./visit.js";

const VIEWS = {
  play: { section: "play", show: showPlay },
  puzzles: { section: "play", show: showPlay },
  values: { section: "values", show: showValues },
  contest: { section: "contest", show: showContest },
};

/** What the settings show. A malformed address leaves it as it was. */
let state = read("");
let visits = 0;
let solved = "";

const hasView = (game: string, view: string): boolean =>
  view !== (familyOf(game) === "grid" ? "values" : "puzzles");

const boardOption = (board: string): HTMLElement =>
  make("option", { value: board }, board.replace("x", " × "));

function showShape(position: string): void {
  if (familyOf(state.game) !== "grid") return;
  const rows = rowsOf(position);
  const shape = `${rows.length}x${rows[0]?.length ?? 0}`;
  part("board").replaceChildren(...[...new Set([...BOARDS, shape])].map(boardOption));
  field("board").value = shape;
}

/** The same size of board, with all its pieces. */
const afresh = (game: string): Partial<State> =>
  from(
    familyOf(game) === "grid" && field("board").value !== "5x5"
      ? fullBoard(field("board").value)
      : "",
  );

function showSettings(): void {
  const [offer, family] = [offerOf(state.game), familyOf(state.game)];
  field("game").value = offer.game;
  field("name").value = state.game.replace(/^\S+\s*/, "");
  part("name-field").hidden = !offer.asks;
  part("name-label").textContent = offer.asks ?? "";
  part("board-field").hidden = family !== "grid";
  part("rule-field").hidden = state.view === "values";
  for (const id of ["opponent", "first", "level", "last"] as const) field(id).value = state[id];
  for (const view of Object.keys(VIEWS) as State["view"][]) {
    const link = part<HTMLAnchorElement>(`to-${view}`);
    link.href = written({
      ...state,
      view,
      ...(view === "puzzles" || state.view === "puzzles" ? afresh(state.game) : {}),
    });
    link.hidden = !hasView(state.game, view);
    link.ariaCurrent = view === state.view ? "page" : null;
  }
}

function showSection(shown: string | undefined): void {
  for (const { section } of Object.values(VIEWS)) part(section).hidden = section !== shown;
}

async function visit(): Promise<void> {
  const own = ++visits;
  const isCurrent = (): boolean => own === visits;
  const wait = <T>(work: Promise<T>): Promise<T> =>
    work.finally(() => (isCurrent() ? undefined : new Promise(() => {})));
  let isGameKnown = false;
  part("problem").hidden = true;
  try {
    state = read(location.hash);
    showSettings();
    if (!hasView(state.game, state.view))
      throw new NimtabError(`this game has no ${state.view}`, "choose another view");
    const game = JSON.stringify([
      state.game,
      state.rule,
      state.marks,
      state.last,
      state.start.length,
    ]);
    const isNewGame = game !== solved;
    if (isNewGame) {
      abandon();
      showResults("stale");
    }
    solved = game;
    const rule = await wait(
      ask({ game: state.game, rule: state.rule || undefined, measure: "outcome" }, "rule"),
    );
    isGameKnown = true;
    field("rule").value = rule;
    part("rules").textContent = rulesInWords(state.game, state.view === "values" ? "normal" : rule);
    const shown: Visit = {
      state,
      rules: { game: state.game, rule, measure: "outcome" },
      isNewGame,
      isCurrent,
      wait,
      shape: () => field("board").value,
      showShape: (position) => {
        showShape(position);
        showSettings();
      },
    };
    showSection(VIEWS[state.view].section);
    await VIEWS[state.view].show(shown);
  } catch (error) {
    showResults("failed");
    if (!isGameKnown) showSection(undefined);
    if (error === STOPPED) showProblem(error, ["Try again", () => void visit()]);
    else if (isGameKnown) showProblem(error, ["Start this game afresh", () => go(state, from(""))]);
    else showProblem(error, ["Go to the first page", () => go(read(""), {})]);
  }
}

function choose(game: string, rule: State["rule"]): void {
  const view = hasView(game, state.view) ? state.view : "play";
  const layout = familyOf(game) === familyOf(state.game) ? state.layout : "";
  go(state, { game, rule, view, layout, ...afresh(game) });
}

function onChange(id: string, act: (value: string) => void): void {
  part(id).addEventListener("change", () => act(field(id).value));
}

part("game").replaceChildren(
  ...Object.entries(OFFERS).map(([label, offers]) =>
    make(
      "optgroup",
      { label },
      ...offers.map(({ game, title }) => make("option", { value: game }, title)),
    ),
  ),
);
showShape(fullBoard("5x5"));
onChange("game", (game) => choose(game, ""));
onChange("name", (name) => choose(`${familyOf(state.game)} ${name}`, state.rule));
onChange("board", () => choose(state.game, state.rule));
for (const id of [
  "rule",
  "opponent",
  "first",
  "marks",
  "level",
  "last",
  "layout",
] satisfies Setting[]) {
  const isAnotherPuzzle = (): boolean =>
    state.view === "puzzles" && (id === "level" || id === "rule");
  onChange(id, (value) =>
    go(state, { [id]: value, ...(isAnotherPuzzle() ? afresh(state.game) : {}) }),
  );
}
addEventListener("hashchange", visit);
void visit();
