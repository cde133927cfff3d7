/** Bad input, or a job that is too large. */
export class NimtabError extends Error {
  override name = "NimtabError";

  constructor(
    message: string,
    /** What would mend it. */
    readonly advice: string | null = null,
    /** For a job that is too large: the program's command that does it. */
    readonly command: string | null = null,
  ) {
    super(message);
  }

  /** From its fields, as they come from the engine or from a worker. */
  static from({
    message,
    advice,
    command,
  }: Pick<NimtabError, "message" | "advice" | "command">): NimtabError {
    return new NimtabError(message, advice, command);
  }
}
