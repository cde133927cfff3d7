import { NimtabError } from "./error.js";
import { __wbg_reset_state } from "./generated/engine.js";

/** Hears the share of a long call's work that is done, from 0 to 1. A search always tells 0. */
export type Progress = (share: number) => void;

/** The listener of the call in hand, and what it has thrown. */
let current: { progress: Progress | undefined; thrown: unknown[] } | undefined;

/** How often the WebAssembly has been started again. Its objects from before that are gone. */
export let restarts = 0;

/** The engine calls this while it solves, and stops on `false`. Nothing may be thrown through it. */
export function report(share: number): boolean {
  const listener = current;
  try {
    listener?.progress?.(share);
    return true;
  } catch (thrown) {
    listener?.thrown.push(thrown);
    return false;
  }
}

/** Runs `work` on the engine, lets `progress` hear of it, and makes an error of its failure. */
export function call<T>(progress: Progress | undefined, work: () => T): T {
  const [outer, thrown] = [current, [] as unknown[]];
  current = { progress, thrown };
  try {
    return work();
  } catch (failure) {
    if (thrown.length > 0) throw thrown[0];
    if (failure instanceof WebAssembly.RuntimeError) {
      // A trap leaves its memory half changed, so nothing in there can be used again.
      __wbg_reset_state();
      restarts++;
      throw new NimtabError(
        "the solver ran out of memory, or failed",
        "ask about something smaller",
      );
    }
    throw typeof failure === "string" ? NimtabError.from(JSON.parse(failure)) : failure;
  } finally {
    current = outer;
  }
}
