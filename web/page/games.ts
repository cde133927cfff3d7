/** The games that the page offers by name, and its words for them. The engine alone knows the rules. */

import type { Layout, Rule } from "../module/index.js";

export type Family = "grid" | "bowling" | "heap";

export interface Offer {
  title: string;
  /** In the program's words. */
  game: string;
  /** What a move is, as a sentence. */
  move: string;
  start?: string;
  /** The label of the field for its name, if it stands for any game of its family. */
  asks?: string;
}

const ANY: Record<Family, Offer> = {
  grid: {
    title: "Other lines…",
    game: "grid lines:2-3",
    asks: "Lines",
    move: "Take adjacent pieces along a row or a column, or with “queen” a diagonal too, as many as the game’s name allows.",
  },
  bowling: {
    title: "Bowling, any K…",
    game: "bowling 3",
    asks: "K, the most pins",
    move: "Knock down 1 to K pins that stand side by side.",
  },
  heap: {
    title: "Other heap game…",
    game: "heap 0.77777",
    asks: "Code or set",
    move: "Take from one heap and perhaps split it, as an octal code like 0.137 or a set like subtract:1,3-4 allows.",
  },
};

export const OFFERS: Record<string, Offer[]> = {
  "On a board": [
    {
      title: "TacTix (brom)",
      game: "grid tactix",
      move: "Take one or more adjacent pieces from one row or column.",
    },
    {
      title: "Cram",
      game: "grid cram",
      move: "Take two pieces that are side by side or one above the other.",
    },
    {
      title: "TacTix with diagonals",
      game: "grid queen:1-",
      move: "Take one or more adjacent pieces from one row, column or diagonal.",
    },
    ANY.grid,
  ],
  "On a row of pins": [
    {
      title: "Kayles (bowling)",
      game: "bowling 2",
      move: "Knock down one pin, or two that stand side by side.",
    },
    ANY.bowling,
  ],
  "On heaps": [
    {
      title: "Nim",
      game: "heap nim",
      move: "Take one or more counters from one heap.",
      start: "3 4 5",
    },
    {
      title: "Take 1, 2 or 3",
      game: "heap subtract:1-3",
      move: "Take one, two or three counters from one heap.",
      start: "21",
    },
    {
      title: "Take a square",
      game: "heap subtract:squares",
      move: "Take 1, 4, 9 or another square number of counters from one heap.",
      start: "29",
    },
    {
      title: "Lasker’s Nim",
      game: "heap laskers-nim",
      move: "Take one or more counters from one heap, or split a heap in two.",
      start: "2 5 7",
    },
    {
      title: "Grundy’s game",
      game: "heap grundys-game",
      move: "Split one heap into two of different sizes.",
      start: "15",
    },
    {
      title: "Dawson’s chess",
      game: "heap dawsons-chess",
      move: "Take a counter from a row, with the neighbours that it has, which may split the row.",
      start: "13",
    },
    {
      title: "Dawson’s Kayles",
      game: "heap dawsons-kayles",
      move: "Take two counters from one heap, and split the rest in two if you like.",
      start: "13",
    },
    {
      title: "Officers",
      game: "heap officers",
      move: "Take one counter from a heap of two or more, and split the rest in two if you like.",
      start: "13",
    },
    ANY.heap,
  ],
};

export const BOARDS = ["2x2", "2x3", "3x3", "3x4", "3x5", "4x4", "4x5", "4x6", "5x5"];

export function familyOf(game: string): Family {
  return game.startsWith("heap") ? "heap" : game.startsWith("bowling") ? "bowling" : "grid";
}

export function offerOf(game: string): Offer {
  const named = game === "brom" ? "grid tactix" : game;
  return (
    Object.values(OFFERS)
      .flat()
      .find((offer) => offer.game === named) ?? ANY[familyOf(game)]
  );
}

export function fullBoard(board: string): string {
  const [rows = 0, columns = 0] = board.split("x").map(Number);
  return `${"1".repeat(columns)}/`.repeat(rows).slice(0, rows > 1 ? -1 : undefined);
}

/** The rows of a board, or the one row of pins, from the engine's plain form. */
export function rowsOf(position: string): string[] {
  return position.match(/[01]+/g) ?? [];
}

export function usualStart(game: string): string {
  const usual = { grid: fullBoard("5x5"), bowling: "1".repeat(10), heap: "7 12" };
  return offerOf(game).start ?? usual[familyOf(game)];
}

export function rulesInWords(game: string, rule: Rule): string {
  const last = offerOf(game).move.includes("one or more adjacent")
    ? "takes the last piece"
    : "makes the last move";
  return `${offerOf(game).move} Whoever ${last} ${rule === "misere" ? "loses" : "wins"}.`;
}

export const LAYOUTS: Record<Family, [layout: Layout, title: string][]> = {
  grid: [
    ["judge", "A count, then each board’s rows"],
    ["lines", "A board on each line"],
  ],
  bowling: [
    ["judge", "CodeChef: a count, then N K and a row"],
    ["hackerrank", "HackerRank: a count, then N and a row"],
    ["lines", "A row on each line"],
  ],
  heap: [
    ["sized", "A count, then N and N heaps"],
    ["counted", "A count, then a position a line"],
    ["uncounted", "N and N heaps, with no count"],
    ["lines", "A position on each line"],
  ],
};

/** A short input of this layout. */
export function example(family: Family, layout: Layout, board: string): string {
  if (family === "grid") {
    const boards = [fullBoard(board), fullBoard(board).replace(/1/g, (_, at) => (at ? "0" : "1"))];
    const spaced = boards.flatMap(rowsOf).map((row) => [...row].join(" "));
    return (layout === "lines" ? boards : ["2", ...spaced]).join("\n");
  }
  const examples: Record<string, string> = {
    "bowling judge": "2\n3 2\n111\n3 2\n101",
    "bowling hackerrank": "2\n4\nIIXI\n4\nIXXI",
    "bowling lines": "11101111\n101",
    "heap sized": "2\n3\n3 4 5\n2\n7 7",
    "heap uncounted": "3\n3 4 5\n2\n7 7",
    "heap counted": "2\n3 4 5\n7 7",
  };
  return examples[`${family} ${layout}`] ?? "3 4 5\n7 7";
}
