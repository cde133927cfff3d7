/** What a {@link NimtabError} says, as plain data. */
export type Fault = Pick<NimtabError, "message" | "advice" | "command" | "excerpt" | "line">;

/** Bad input, or a job that is too large. */
export class NimtabError extends Error {
  override name = "NimtabError";

  constructor(
    message: string,
    /** What would mend it. */
    readonly advice: string | null = null,
    /** For a job that is too large: the program's command that does it. */
    readonly command: string | null = null,
    /** For a fault in a function, two lines: the text around it, and carets under its place. */
    readonly excerpt: string | null = null,
    /** The line of the input that is at fault, counted from 1. */
    readonly line: number | null = null,
  ) {
    super(message);
  }

  /** From its fields, as they come from the engine or from a worker. */
  static from({ message, advice, command, excerpt, line }: Fault): NimtabError {
    return new NimtabError(message, advice, command, excerpt, line);
  }
}
