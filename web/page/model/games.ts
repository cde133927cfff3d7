/** The games that the page offers by name, and its words for them. The engine alone knows the rules. */

import type { Layout, Rule } from "../../module/index.js";
import { either } from "./words.js";

export type Family = "grid" | "bowling" | "heap" | "graph";

export interface Offer {
  title: string;
  /** In the program's words. */
  game: string;
  /** What a move is, as a sentence. */
  move?: string;
  start?: string;
  /** The sizes that are offered, if it is played on a board. */
  boards?: string[];
  /** The label of the field for its name, if it stands for any game that is typed there. */
  asks?: string;
}

/** The boards that have distances, and so puzzles. */
export const BOARDS = ["2x2", "2x3", "3x3", "3x4", "3x5", "4x4", "4x5", "4x6", "5x5"];

export const FUNCTIONS: [title: string, text: string][] = [
  ["Take a proper divisor", "lambda n: [n - d for d in divisors(n) if d < n]"],
  ["Take at most half", "lambda n: range((n + 1) // 2, n)"],
  ["Split into equal heaps", "lambda n: [[d] * (n // d) for d in divisors(n) if d < n]"],
  ["Take one of its digits", "lambda n: [n - d for d in digits(n) if d > 0]"],
  ["A knight on a chessboard", "lambda x, y: [(x-2, y+1), (x-2, y-1), (x+1, y-2), (x-1, y-2)]"],
];

const TYPED = {
  grid: { title: "Other lines…", game: "grid 2-3", asks: "Lines" },
  bowling: { title: "Bowling, any K…", game: "bowling 3", asks: "K, the most pins" },
  heap: { title: "Other heap game…", game: "heap 0.77777", asks: "Code or set" },
  graph: { title: "Other game on graphs…", game: "graph node-kayles", asks: "Name" },
} satisfies Record<Family, Offer>;

export const OWN_FUNCTION: Offer = {
  title: "Your own function…",
  game: `heap ${FUNCTIONS[0]?.[1]}`,
  asks: "A Python lambda that lists the options of one heap",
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
      boards: [...BOARDS, "3x9", "3x11", "4x7", "5x6", "5x7"],
    },
    {
      title: "Chomp",
      game: "grid chomp",
      move: "Take a piece, and all that are neither above it nor to its left. A1 is poisoned, and stays.",
      start: fullBoard("4x6"),
      boards: ["2x3", "3x4", "4x6", "5x5", "5x7", "6x8", "7x10"],
    },
    {
      title: "Node-Kayles",
      game: "grid node-kayles",
      move: "Take a piece, and those of its four neighbours that are left.",
      boards: ["3x3", "3x5", "4x5", "5x5", "5x7", "3x12", "7x7"],
    },
    {
      title: "Non-attacking queens",
      game: "grid non-attacking-queens",
      move: "Take a piece, and all in its row, its column and its diagonals.",
      start: fullBoard("6x6"),
      boards: ["4x4", "5x5", "6x6", "7x7", "8x8", "9x9"],
    },
    {
      title: "TacTix with diagonals",
      game: "grid queen:1-",
      move: "Take one or more adjacent pieces from one row, column or diagonal.",
    },
    TYPED.grid,
  ],
  "On a row of pins": [
    {
      title: "Kayles (bowling)",
      game: "bowling 2",
      move: "Knock down one pin, or two that stand side by side.",
    },
    TYPED.bowling,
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
    {
      title: "Wythoff’s game",
      game: "heap wythoff",
      move: "A heap is two numbers. Take any amount from one of them, or the same from both.",
    },
    {
      title: "Euclid’s game",
      game: "heap euclid",
      move: "A heap is two numbers. Take a multiple of the smaller from the larger.",
      start: "(25, 7)",
    },
    {
      title: "Fibonacci nim",
      game: "heap fibonacci-nim",
      move: "A heap is its counters, and the most that may be taken. The next move may take twice what this one takes.",
      start: "(20, 19)",
    },
    TYPED.heap,
    OWN_FUNCTION,
  ],
  "On graphs, for contests": [
    {
      title: "Node-Kayles on graphs",
      game: "graph node-kayles",
      move: "Delete a vertex and its neighbours.",
    },
    {
      title: "Arc-Kayles on graphs",
      game: "graph arc-kayles",
      move: "Delete both ends of an edge.",
    },
  ],
};

export function familyOf(game: string): Family {
  return (["heap", "bowling", "graph"] as const).find((it) => game.startsWith(it)) ?? "grid";
}

/** What stands in the field for its name. */
export const typedOf = (game: string): string => game.replace(/^\S* ?/, "");

/** The entry of the list of games that stands for `game`. */
export function offerOf(game: string): Offer {
  const all = Object.values(OFFERS).flat();
  const typed = /^heap\s+(#|lambda)/.test(game) ? OWN_FUNCTION : TYPED[familyOf(game)];
  return all.find((it) => it.game === (game === "brom" ? "grid tactix" : game)) ?? typed;
}

/** The program's words for what was typed, which may be like `subtract 1, 3, 4`, or for lines just `2-3`. */
export function wordsOf(game: string): string {
  return game
    .replace(/^grid\s+(?=[\d{])/, "grid lines:")
    .replace(/^(grid|heap)\s+(lines|queen|subtract|take)\s+(?!:)/i, "$1 $2:");
}

export function fullBoard(board: string): string {
  const [rows = 0, columns = 0] = board.split("x").map(Number);
  return `${"1".repeat(columns)}/`.repeat(rows).slice(0, rows > 1 ? -1 : undefined);
}

/** The rows of a board, or the one row of pins, from the engine's plain form. */
export function rowsOf(position: string): string[] {
  return position.match(/[01]+/g) ?? [];
}

/** Like `5x5`. */
export function sizeOf(position: string): string {
  const rows = rowsOf(position);
  return `${rows.length}x${rows[0]?.length ?? 0}`;
}

/** The heaps of a position in its plain form, like `7` or `(3, 5)`. */
export function heapsOf(position: string): string[] {
  return position.match(/\(\d[^)]*\)|\d+/g) ?? [];
}

/** `width` is how many numbers a heap has. */
export function usualStart(game: string, width: number): string {
  const heaps = width === 1 ? "7 12" : `(${[7, 10, 3, 2, 2, 1].slice(0, width).join(", ")})`;
  const usual = { grid: fullBoard("5x5"), bowling: "1".repeat(10), heap: heaps, graph: "a-b b-c" };
  return offerOf(game).start ?? usual[familyOf(game)];
}

/** Like `1, 3 to 5 or 9 or more`, from `1,3-5,9-`. */
function setInWords(set: string): string {
  const named: Record<string, string> = {
    squares: "a square number of",
    primes: "a prime number of",
    fibonacci: "a Fibonacci number of",
  };
  const ranges = set.replace(/[{} ]/g, "").split(",");
  return (
    named[set] ?? either(ranges.map((it) => it.replace(/-$/, " or more").replace("-", " to ")))
  );
}

/** What a move is in a game that was typed, from the engine's plain `name` for it. */
function moveInWords(game: string, name: string): string {
  const [kind = "", set = ""] = name.split(":");
  if (familyOf(game) === "bowling")
    return `Knock down 1 to ${typedOf(game)} pins that stand side by side.`;
  const sentences: Record<string, string> = {
    lines: `Take ${setInWords(set)} adjacent pieces from one row or column.`,
    queen: `Take ${setInWords(set)} adjacent pieces from one row, column or diagonal.`,
    subtract: `Take ${setInWords(set)} counters from one heap.`,
    take: `Take ${setInWords(set)} counters from one heap, and split the rest in two if you like.`,
  };
  if (!/^[0-9A-F]\.[0-9A-F]*$/.test(name)) {
    const known = offerOf(`${familyOf(game)} ${name || "tactix"}`).move;
    return (
      sentences[kind] ?? known ?? "Replace one heap by one of the options that its function lists."
    );
  }
  // The takes that may leave the same are told together.
  const takes = new Map<string, string[]>();
  [...name.replace(".", "")].forEach((digit, take) => {
    const left = ["nothing", "one heap", "two heaps", "three heaps"].filter(
      (_, bit) => (Number.parseInt(digit, 16) >> bit) & 1,
    );
    if (left.length > 0) takes.set(either(left), [...(takes.get(either(left)) ?? []), `${take}`]);
  });
  const ways = [...takes].map(([left, counts]) => `take ${either(counts)} and leave ${left}`);
  return ways.length > 0 ? `From one heap, ${ways.join("; or ")}.` : "There is never a move.";
}

export function rulesInWords(game: string, name: string, rule: Rule): string {
  const move = offerOf(game).move ?? moveInWords(game, name);
  const last = move.includes("one or more adjacent")
    ? "takes the last piece"
    : "makes the last move";
  return `${move} Whoever ${last} ${rule === "misere" ? "loses" : "wins"}.`;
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
  graph: [["lines", "A graph on each line"]],
};

/** A short input of this layout. A heap has `width` numbers, or with 0, heaps are the runs of a row. */
export function example(family: Family, layout: Layout, board: string, width: number): string {
  if (family === "graph") return "a-b b-c d\nIheA@GUAo";
  if (family === "grid") {
    const boards = [fullBoard(board), fullBoard(board).replace(/1/g, (_, at) => (at ? "0" : "1"))];
    const spaced = boards.flatMap(rowsOf).map((row) => [...row].join(" "));
    return (layout === "lines" ? boards : ["2", ...spaced]).join("\n");
  }
  if (family === "bowling") {
    const examples: Record<string, string> = {
      judge: "2\n3 2\n111\n3 2\n101",
      hackerrank: "2\n4\nIIXI\n4\nIXXI",
    };
    return examples[layout] ?? "11101111\n101";
  }
  const cases = [
    [3, 4, 5],
    [7, 7],
  ].flatMap((heaps) => {
    const row = heaps.map((size) => "1".repeat(size)).join("0");
    const numbers = heaps.flatMap((size) => Array<number>(width).fill(size)).join(" ");
    const [size, line] = width === 0 ? [row.length, row] : [heaps.length, numbers];
    return layout === "sized" || layout === "uncounted" ? [size, line] : [line];
  });
  return [...(layout === "sized" || layout === "counted" ? [2] : []), ...cases].join("\n");
}
