/** The part of the state that the page's address holds, so that a link or the back button restores it. */

/** The words that each setting may have. The first is the default. */
export const CHOICES = {
  view: ["play", "puzzles", "values", "contest"],
  rule: ["", "normal", "misere"],
  opponent: ["perfect", "fair", "easy", "friend"],
  first: ["you", "nimtab"],
  marks: ["distance", "outcome", "value", "none"],
  level: ["3", "2", "4", "5", "6"],
  last: ["200", "20", "50", "1000", "10000", "65536"],
  format: ["list", "csv", "bfile", "cpp", "python", "rust"],
  layout: ["", "judge", "lines", "hackerrank", "counted", "sized", "uncounted"],
  heaps: ["numbers", "rows"],
} as const;

/** The settings that are typed, with their defaults. */
const TEXTS = { game: "grid tactix", board: "5x5", win: "winning", lose: "losing" };

export type Settings = { [S in keyof typeof CHOICES]: (typeof CHOICES)[S][number] } & typeof TEXTS;

/** Who plays a game: two people, or a person and nimtab, with the one who moves first. */
export type Seats = "friends" | Settings["first"];

/** One game, from its start. */
export interface Line {
  /** Empty for the game's usual start. */
  start: string;
  moves: string[];
  /** How many of the moves are made. The rest have been taken back. */
  at: number;
}

export interface Link extends Settings {
  play: Line;
  /** A puzzle is never a full board, so that stands for the size of one that is still to be drawn. */
  puzzle: Line;
  /** Who plays `play`. Once a person has moved, the settings change only the next game's. */
  seats: Seats;
}

export const lineFrom = (start: string): Line => ({ start, moves: [], at: 0 });

export const nextSeats = ({ opponent, first }: Settings): Seats =>
  opponent === "friend" ? "friends" : first;

/** The line that is on show has plain keys, like `start`, and the other has keys like `puzzle-start`. */
function prefixes(view: Settings["view"]): Record<"play" | "puzzle", string> {
  return view === "puzzles" ? { play: "play-", puzzle: "" } : { play: "", puzzle: "puzzle-" };
}

/** A part that it does not know is passed over, since mail and chat add their own. `complaints` has those that are wrong. */
export function read(hash: string): { link: Link; complaints: string[] } {
  const [given, complaints] = [new URLSearchParams(hash.slice(1)), [] as string[]];
  function only(key: string): string | undefined {
    if (new Set(given.getAll(key)).size > 1) complaints.push(`gives \`${key}\` twice`);
    return given.get(key) ?? undefined;
  }
  function choice<W extends string>(key: string, words: readonly W[]): W | undefined {
    const word = only(key);
    const found = words.find((it) => it === word);
    if (word !== undefined && found === undefined)
      complaints.push(`gives \`${word}\` for \`${key}\``);
    return found;
  }
  function line(prefix: string): Line {
    const moves = given.getAll(`${prefix}move`);
    const stops = Array.from({ length: moves.length + 1 }, (_, at) => String(at));
    return {
      start: only(`${prefix}start`) ?? "",
      moves,
      at: Number(choice(`${prefix}at`, stops) ?? moves.length),
    };
  }
  const settings: Settings = Object.fromEntries([
    ...Object.entries<readonly string[]>(CHOICES).map(([key, words]) => [
      key,
      choice(key, words) ?? words[0],
    ]),
    ...Object.entries(TEXTS).map(([key, usual]) => [key, only(key) ?? usual]),
  ]);
  const { play, puzzle } = prefixes(settings.view);
  const seats = choice<Seats>("seats", ["friends", "you", "nimtab"]) ?? nextSeats(settings);
  return { link: { ...settings, seats, play: line(play), puzzle: line(puzzle) }, complaints };
}

/** It leaves out what is the default. */
export function written(link: Link): string {
  const [usual, parts] = [read("").link, new URLSearchParams()];
  for (const key of Object.keys({ ...TEXTS, ...CHOICES }) as (keyof Settings)[]) {
    if (link[key] !== usual[key]) parts.set(key, link[key]);
  }
  if (link.seats !== nextSeats(link)) parts.set("seats", link.seats);
  for (const name of ["play", "puzzle"] as const) {
    const [{ start, moves, at }, prefix] = [link[name], prefixes(link.view)[name]];
    if (start) parts.set(`${prefix}start`, start);
    for (const move of moves) parts.append(`${prefix}move`, move);
    if (at < moves.length) parts.set(`${prefix}at`, String(at));
  }
  return `#${parts.toString().replace(/%2F|%3A|%2C/g, decodeURIComponent)}`;
}
