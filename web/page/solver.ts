/** Questions to the worker, with a bar for their progress and a way to stop them. */

import { NimtabError } from "../module/error.js";
import { part } from "./dom.js";
import type { Questions, Reply, Request, Rules } from "./worker.js";

/** Work that takes less than this many milliseconds shows no bar. */
const PATIENCE = 300;

type Asked<Q extends keyof Questions> =
  Parameters<Questions[Q]> extends [unknown, ...infer Rest] ? Rest : never;

const waiting = new Map<number, PromiseWithResolvers<unknown>>();
const bar = part<HTMLProgressElement>("progress");
let worker: Worker | undefined;
let lastId = 0;
let timer: number | undefined;

function hideBarIfIdle(): void {
  if (waiting.size > 0) return;
  clearTimeout(timer);
  part("work").hidden = true;
}

function hear({ data: reply }: MessageEvent<Reply>): void {
  if ("share" in reply) {
    bar.value = reply.share;
    return;
  }
  const asker = waiting.get(reply.id);
  waiting.delete(reply.id);
  bar.removeAttribute("value");
  hideBarIfIdle();
  if ("answer" in reply) asker?.resolve(reply.answer);
  else asker?.reject(NimtabError.from(reply.failure));
}

/** Ends the worker, and with it every question that is open. The next question starts another. */
function stop(reason: NimtabError): void {
  worker?.terminate();
  worker = undefined;
  for (const asker of waiting.values()) asker.reject(reason);
  waiting.clear();
  hideBarIfIdle();
}

export const STOPPED = new NimtabError(
  "you stopped the solver",
  "try again, or choose something smaller",
);

export function ask<Q extends keyof Questions>(
  rules: Rules,
  question: Q,
  ...asked: Asked<Q>
): Promise<ReturnType<Questions[Q]>> {
  if (!worker) {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", hear);
    worker.addEventListener("error", () =>
      stop(new NimtabError("the solver did not start", "reload the page")),
    );
  }
  if (waiting.size === 0)
    timer = window.setTimeout(() => part("work").removeAttribute("hidden"), PATIENCE);
  const asker = Promise.withResolvers<unknown>();
  waiting.set(++lastId, asker);
  worker.postMessage({ id: lastId, rules, question, asked } satisfies Request);
  return asker.promise as Promise<ReturnType<Questions[Q]>>;
}

/** Drops long work for a game that the page no longer shows. */
export function abandon(): void {
  if (!part("work").hidden) stop(STOPPED);
}

part("stop").addEventListener("click", () => stop(STOPPED));
