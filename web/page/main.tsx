/** Joins the state to the browser: its drawing, its address, the workers, and the input that outlasts a reload. */

import { render } from "preact";
import { load } from "../module/index.js";
import { type Act, isStep, update } from "./model/actions.js";
import { written } from "./model/address.js";
import { Engine, faultOf } from "./model/questions.js";
import { wanted } from "./model/scene.js";
import { blank, type State } from "./model/state.js";
import { Solver } from "./solver.js";
import { App, Failed } from "./views/app.js";

const root = document.getElementById("app") as HTMLElement;

/** A browser may refuse to store a text, or to change the address many times a second. The page works all the same. */
function ifAllowed<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function showProgress(share: number): void {
  const bar = root.querySelector("progress");
  if (bar) bar.value = share;
}

function run(wasm: ArrayBuffer, engine: Engine): void {
  let state = blank(Math.floor(Math.random() * 2 ** 32));
  // A function's moves have a worker of their own, so that they never wait for a solve.
  const solver = (): Solver =>
    new Solver(wasm, (...answer) => act("answered", ...answer), showProgress);
  const [forMoves, forSolving] = [solver(), solver()];

  function draw(next: State): void {
    const [questions, focused] = [wanted(next, engine), document.activeElement];
    render(<App state={next} engine={engine} act={act} isBusy={questions.length > 0} />, root);
    // The button of a move is gone once it is made, and the keyboard should not have to start again from the top.
    if (focused && !focused.isConnected) {
      const near =
        root.querySelector<HTMLElement>("#table button[tabindex='0'], #table [data-move]") ??
        root.querySelector<HTMLElement>("#restart, #answer");
      near?.focus({ preventScroll: true });
    }
    forMoves.want(questions.filter((it) => it.kind === "replay"));
    forSolving.want(questions.filter((it) => it.kind !== "replay"));
  }

  const act: Act = (...action) => {
    const before = state;
    state = update(before, engine, action);
    const hash = written(state);
    if (hash !== written(before)) {
      // A link that was opened stays as it came, so that nothing of it is lost.
      if (action[0] !== "open")
        ifAllowed(() =>
          history[isStep(before, action) ? "pushState" : "replaceState"](null, "", hash),
        );
    }
    draw(state);
  };

  state = update(state, engine, [
    "replaceInput",
    ifAllowed(() => sessionStorage.getItem("input")) ?? "",
  ]);
  addEventListener("pagehide", () =>
    ifAllowed(() => {
      // If the text is too long to keep, an older one must not come back in its place.
      sessionStorage.removeItem("input");
      sessionStorage.setItem("input", state.input.text);
    }),
  );
  addEventListener("hashchange", () => act("open", location.hash));
  // The first use of the rules and the first drawing are both slow, so each gets a task of its own.
  state = update(state, engine, ["open", location.hash]);
  wanted(state, engine);
  setTimeout(() => {
    root.replaceChildren();
    draw(state);
  });
}

function fail(cause: string, advice: string): void {
  root.replaceChildren();
  render(<Failed fault={faultOf(cause, advice)} />, root);
}

const wasm = await fetch(new URL("../module/generated/engine_bg.wasm", import.meta.url))
  .then((response) => (response.ok ? response.arrayBuffer() : undefined))
  .catch(() => undefined);
const nimtab = wasm && (await load(wasm).catch(() => undefined));
if (!wasm)
  fail(
    "the solver could not be downloaded",
    "check your connection, and try again; your game is kept",
  );
else if (!nimtab)
  fail(
    "the solver did not start",
    "it needs a whole download, and a browser with WebAssembly and its vector instructions",
  );
else run(wasm, new Engine(nimtab));
