/** The view Contest: input in, and the answers that its judge expects out. */

import { startOf } from "./address.js";
import { counted, field, make, part } from "./dom.js";
import { example, familyOf, LAYOUTS } from "./games.js";
import { ask } from "./solver.js";
import { attempt, type Visit } from "./visit.js";

/** A browser is slow to lay out more characters than this. Copy still gives them all. */
const MOST_SHOWN = 10_000;

export function showContest({ state, rules, wait, shape, showShape }: Visit): void {
  const family = familyOf(state.game);
  const layouts = LAYOUTS[family];
  const layout = state.layout || (layouts[0]?.[0] ?? "lines");
  const copy = part<HTMLButtonElement>("copy");
  const show = (answers: string, note: string): void => {
    const isCut = answers.length > MOST_SHOWN;
    field("answers").value = isCut
      ? `${answers.slice(0, answers.lastIndexOf("\n", MOST_SHOWN) + 1)}…`
      : answers;
    part("answered").textContent =
      note + (isCut ? " The first are shown, and Copy gives all." : "");
    copy.disabled = answers === "";
    copy.onclick = attempt(async () => {
      await navigator.clipboard.writeText(answers);
      part("answered").textContent = "Copied.";
    });
  };
  const clear = (): void => show("", "Paste the input, and press Answer.");
  const answer = async (): Promise<void> => {
    clear();
    const { answers, warnings } = await wait(
      ask(rules, "answer", field("input").value, layout, shape()),
    );
    const lines = counted(answers.split("\n").length - 1, "line");
    show(answers, [`${lines}.`, ...warnings.map((warning) => `Warning: ${warning}.`)].join(" "));
  };
  showShape(startOf(state));
  part("layout").replaceChildren(
    ...layouts.map(([value, title]) => make("option", { value }, title)),
  );
  field("layout").value = layout;
  clear();
  part("input").oninput = clear;
  part("contest").onsubmit = attempt(answer);
  part("example").onclick = attempt(() => {
    field("input").value = example(family, layout, shape());
    return answer();
  });
}
