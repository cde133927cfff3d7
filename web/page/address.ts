/** All that the page shows follows from its address, so a link or the back button restores it. */

import { NimtabError } from "../module/error.js";
import { usualStart } from "./games.js";

/** The words that each setting may have. The first is the default. */
const CHOICES = {
  view: ["play", "puzzles", "values", "contest"],
  rule: ["", "normal", "misere"],
  opponent: ["perfect", "fair", "easy", "friend"],
  first: ["you", "nimtab"],
  marks: ["distance", "outcome", "value", "none"],
  level: ["3", "2", "4", "5", "6"],
  last: ["200", "50", "1000", "10000", "65536"],
  layout: ["", "judge", "lines", "hackerrank", "counted", "sized", "uncounted"],
} as const;

export type Setting = keyof typeof CHOICES;

export type State = { [S in Setting]: (typeof CHOICES)[S][number] } & {
  game: string;
  /** Empty for the game's usual start. */
  start: string;
  moves: string[];
  /** How many of the moves are made. The rest have been taken back. */
  at: number;
};

const FIRST_GAME = "grid tactix";

export const startOf = (state: State): string => state.start || usualStart(state.game);

export function read(hash: string): State {
  const given = new URLSearchParams(hash.slice(1));
  const refuse = (cause: string, advice: string): never => {
    throw new NimtabError(`the address ${cause}`, advice);
  };
  for (const key of given.keys()) {
    if (!Object.hasOwn(CHOICES, key) && !["game", "start", "move", "at"].includes(key)) {
      refuse(`has a part “${key}” that means nothing here`, "check that the link was copied whole");
    }
    if (key !== "move" && given.getAll(key).length > 1) refuse(`gives “${key}” twice`, "keep one");
  }
  const settings = Object.entries<readonly string[]>(CHOICES).map(([key, words]) => {
    const word = given.get(key) ?? words[0] ?? "";
    const known = words.filter(Boolean).join(", ");
    return [
      key,
      words.includes(word) ? word : refuse(`gives “${word}” for “${key}”`, `write one of ${known}`),
    ];
  });
  const moves = given.getAll("move");
  const at = given.get("at") ?? String(moves.length);
  if (!/^\d+$/.test(at) || Number(at) > moves.length) {
    refuse(`stops at move “${at}”`, `write a number from 0 to ${moves.length}`);
  }
  const [game, start] = [given.get("game")?.trim() ?? FIRST_GAME, given.get("start") ?? ""];
  return { ...Object.fromEntries(settings), game, start, moves, at: Number(at) };
}

/** It leaves out what is the default. */
export function written(state: State): string {
  const usual = read("");
  const parts = new URLSearchParams();
  for (const key of ["game", ...(Object.keys(CHOICES) as Setting[]), "start"] as const) {
    if (state[key] !== usual[key]) parts.set(key, state[key]);
  }
  for (const move of state.moves) parts.append("move", move);
  if (state.at < state.moves.length) parts.set("at", String(state.at));
  return `#${parts.toString().replace(/%2F|%3A|%2C/g, decodeURIComponent)}`;
}

/** Goes to the address with these changes. An opponent's reply `replaces` its step in the history. */
export function go(state: State, changes: Partial<State>, replaces = false): void {
  const hash = written({ ...state, ...changes });
  history[replaces || hash === (location.hash || "#") ? "replaceState" : "pushState"](
    null,
    "",
    hash,
  );
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** The changes for a new game from this position. */
export const from = (start: string): Partial<State> => ({ start, moves: [], at: 0 });
