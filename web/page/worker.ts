/** Answers questions off the main thread. Its first message is the bytes of the WebAssembly. */

import { load } from "../module/index.js";
import { Engine, faultOf, type Question, type Result } from "./model/questions.js";

/** The share of the work that is done, or its result. */
export type Reply = number | Result<unknown>;

const send = (reply: Reply): void => postMessage(reply);
let engine: Promise<Engine> | undefined;
let reported = 0;

function onProgress(share: number): void {
  if (performance.now() - reported < 50) return;
  reported = performance.now();
  send(share);
}

addEventListener("message", async ({ data }: MessageEvent<ArrayBuffer | Question>) => {
  if (data instanceof ArrayBuffer) {
    engine = load(data).then((nimtab) => new Engine(nimtab, onProgress));
    return;
  }
  const failed = (error: unknown): Reply => ({
    fault: faultOf(`the solver did not start: ${error}`),
  });
  send(await (engine ?? Promise.reject()).then((it) => it.answer(data), failed));
});
