/** The view Contest: input in, and the answers that its judge expects out. */

import { startOf } from "./address.js";
import { counted, field, make, part } from "./dom.js";
import { example, familyOf, LAYOUTS } from "./games.js";
import { ask } from "./solver.js";
import { attempt, type Visit } from "./visit.js";

/** A browser is slow to lay out more characters than this. */
const MOST_SHOWN = 10_000;

const input = part<HTMLTextAreaElement>("input");
/** A long paste, of which the field shows only the start. */
let held: string | undefined;
/** Counts the changes of the input, so that no answer to an earlier one shows. */
let changes = 0;

function shortened(text: string): string {
  return text.length > MOST_SHOWN
    ? `${text.slice(0, text.lastIndexOf("\n", MOST_SHOWN) + 1 || MOST_SHOWN)}…`
    : text;
}

function setInput(text: string): void {
  input.readOnly = text.length > MOST_SHOWN;
  held = input.readOnly ? text : undefined;
  input.value = shortened(text);
  input.dispatchEvent(new Event("input"));
}

input.addEventListener("paste", (event) => {
  const pasted = event.clipboardData?.getData("text") ?? "";
  if (held === undefined && pasted.length <= MOST_SHOWN) return;
  event.preventDefault();
  const { value, selectionStart, selectionEnd } = input;
  setInput(
    held === undefined
      ? value.slice(0, selectionStart) + pasted + value.slice(selectionEnd)
      : pasted,
  );
});
part("clear").addEventListener("click", () => setInput(""));

export function showContest({ state, rules, wait, shape, showShape }: Visit): void {
  const family = familyOf(state.game);
  const layouts = LAYOUTS[family];
  const layout = state.layout || (layouts[0]?.[0] ?? "lines");
  const copy = part<HTMLButtonElement>("copy");
  const show = (answers: string, note: string): void => {
    const isCut = answers.length > MOST_SHOWN;
    field("answers").value = shortened(answers);
    part("answered").textContent =
      note + (isCut ? " The first are shown, and Copy gives all." : "");
    copy.disabled = answers === "";
    copy.onclick = attempt(async () => {
      await navigator.clipboard.writeText(answers);
      part("answered").textContent = "Copied.";
    });
  };
  const clear = (): void => {
    changes++;
    show(
      "",
      held
        ? "Only the start of this long input is shown. Press Answer for all of it."
        : "Paste the input, and press Answer.",
    );
  };
  const answer = async (): Promise<void> => {
    clear();
    const asked = changes;
    const { answers, warnings } = await wait(
      ask(rules, "answer", held ?? input.value, layout, shape()),
    );
    if (asked !== changes) return;
    const lines = counted(answers.split("\n").length - 1, "line");
    show(answers, [`${lines}.`, ...warnings.map((warning) => `Warning: ${warning}.`)].join(" "));
  };
  showShape(startOf(state));
  part("layout").replaceChildren(
    ...layouts.map(([value, title]) => make("option", { value }, title)),
  );
  field("layout").value = layout;
  clear();
  input.oninput = clear;
  part("contest").onsubmit = attempt(answer);
  part("example").onclick = attempt(() => {
    setInput(example(family, layout, shape()));
    return answer();
  });
}
