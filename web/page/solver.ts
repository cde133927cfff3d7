/** Keeps a worker busy with the questions that the state wants, and drops work that it no longer does. */

import { faultOf, keyOf, type Question, type Result } from "./model/questions.js";
import type { Reply } from "./worker.js";

/**
 * Work that is no longer wanted goes on until nothing has happened for so many milliseconds. A new worker has lost all
 * tables, and starting one would hold up the drawing of a tap.
 */
const PATIENCE = 400;
/** The least milliseconds before nimtab's reply, in which a person sees their own move. */
const PAUSE = 600;

export class Solver {
  #worker: Worker | undefined;
  #wanted: Question[] = [];
  #running: { question: Question; since: number; share: number } | undefined;
  #timer: number | undefined;
  /** The keys of the replies that wait for their pause to end. */
  readonly #held = new Set<string>();

  constructor(
    private readonly wasm: ArrayBuffer,
    private readonly answered: (question: Question, result: Result<unknown>) => void,
    private readonly advanced: (share: number) => void,
  ) {}

  /** These questions take the place of all earlier ones. */
  want(questions: Question[]): void {
    this.#wanted = questions;
    clearTimeout(this.#timer);
    const running = this.#running;
    if (running && !this.#isUseful(running.question, running.share)) {
      this.#timer = window.setTimeout(() => {
        this.#drop();
        this.want(this.#wanted);
      }, PATIENCE);
    }
    const question = questions.find((it) => !this.#held.has(keyOf(it)));
    if (this.#running || !question) return;
    this.#running = { question, since: performance.now(), share: 0 };
    this.advanced(0);
    (this.#worker ?? this.#start()).postMessage(question);
  }

  /** A table that is being solved for one position also answers the next of the same game. A search tells no share. */
  #isUseful(question: Question, share: number): boolean {
    const isAkin = (it: Question): boolean =>
      share > 0 &&
      "position" in it &&
      "position" in question &&
      it.game === question.game &&
      it.rule === question.rule;
    return this.#wanted.some((it) => keyOf(it) === keyOf(question) || isAkin(it));
  }

  #drop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#running = undefined;
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.addEventListener(
      "message",
      ({ data }: MessageEvent<Reply>) => worker === this.#worker && this.#hear(data),
    );
    worker.addEventListener("error", () => {
      const question = worker === this.#worker && this.#running?.question;
      if (!question) return;
      this.#drop();
      this.answered(question, {
        fault: faultOf("the solver did not start", "check your connection, and try again"),
      });
    });
    worker.postMessage(this.wasm);
    this.#worker = worker;
    return worker;
  }

  #hear(reply: Reply): void {
    const running = this.#running;
    if (!running) return;
    if (typeof reply === "number") {
      running.share = reply;
      this.advanced(reply);
      return;
    }
    this.#running = undefined;
    clearTimeout(this.#timer);
    const { question, since } = running;
    const pause = question.kind === "choose" ? since + PAUSE - performance.now() : 0;
    if (pause <= 0) {
      this.answered(question, reply);
      return;
    }
    this.#held.add(keyOf(question));
    this.want(this.#wanted);
    setTimeout(() => {
      this.#held.delete(keyOf(question));
      this.answered(question, reply);
    }, pause);
  }
}
