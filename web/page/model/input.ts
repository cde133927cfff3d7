/** A contest's input. A browser is slow to lay out a long text, so the field shows and edits one page of it at a time. */

/** The characters of a page. */
export const PAGE = 10_000;

export interface Input {
  text: string;
  /** Where the page starts and ends in the text. */
  from: number;
  to: number;
  /** It rises with each change of the text. */
  version: number;
  /** Whether the text is the page's own example, which is not worth keeping. */
  isExample?: true;
  /** The characters of the page that should be selected, once. */
  selection?: { start: number; end: number };
}

/** The page that starts with the line of the character `at`, and ends with a line if it can. */
export function turnedTo({ text, version }: Pick<Input, "text" | "version">, at: number): Input {
  if (text.length <= PAGE) return { text, version, from: 0, to: text.length };
  const within = Math.max(0, Math.min(at, text.length - 1));
  const lineStart = within === 0 ? 0 : text.lastIndexOf("\n", within - 1) + 1;
  const from = within - lineStart < PAGE / 2 ? lineStart : within;
  const lineEnd = text.lastIndexOf("\n", from + PAGE) + 1;
  const end = lineEnd > from + PAGE / 2 ? lineEnd : from + PAGE;
  return { text, version, from, to: from + PAGE >= text.length ? text.length : end };
}

/** A text field knows only one kind of line end. */
const plain = (text: string): string => text.replace(/\r\n?/g, "\n");

export const replaced = (input: Input, text: string): Input =>
  turnedTo({ text: plain(text), version: input.version + 1 }, 0);

/** The input with `page` in place of its page. */
export function edited(input: Input, page: string): Input {
  const [{ from, to }, typed] = [input, plain(page)];
  const changed = {
    text: input.text.slice(0, from) + typed + input.text.slice(to),
    version: input.version + 1,
  };
  return typed === "" || typed.length > 2 * PAGE
    ? turnedTo(changed, from)
    : { ...changed, from, to: from + typed.length };
}

/** The number of the line that the character `at` is on, from 1. */
export function lineAt(text: string, at: number): number {
  let line = 1;
  for (let end = text.indexOf("\n"); end >= 0 && end < at; end = text.indexOf("\n", end + 1))
    line++;
  return line;
}

/** The page that has this line, with the line selected. */
export function atLine(input: Input, line: number): Input {
  const endOf = (start: number): number => {
    const end = input.text.indexOf("\n", start);
    return end < 0 ? input.text.length : end;
  };
  let start = 0;
  for (let passed = 1; passed < line; passed++)
    start = Math.min(endOf(start) + 1, input.text.length);
  const page = turnedTo(input, start - 100);
  const shown = start < page.to || page.to === input.text.length ? page : turnedTo(input, start);
  return {
    ...shown,
    selection: { start: start - shown.from, end: Math.min(endOf(start), shown.to) - shown.from },
  };
}
