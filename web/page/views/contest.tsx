/** The view Contest: input in, and the answers that its judge expects out. */

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Fault } from "../../module/error.js";
import { familyOf, LAYOUTS } from "../model/games.js";
import { lineAt, PAGE } from "../model/input.js";
import { faultOf } from "../model/questions.js";
import { contestOf, layoutOf, takesRows, takesWords } from "../model/scene.js";
import { answerTo } from "../model/state.js";
import { counted, grouped } from "../model/words.js";
import { Button, Field, Output, Problem, type Props, Select, VERBATIM, Work } from "./parts.js";

/** A larger file would take more memory than a page should. */
const MOST_MEBIBYTES = 64;

function Layout({ state, game, act }: Props): VNode {
  const [family, layout] = [familyOf(state.game), layoutOf(state)];
  return (
    <div class="fields">
      <Select
        id="layout"
        wide
        label="Layout"
        value={layout}
        options={LAYOUTS[family]}
        choose={(it) => act("set", { layout: it })}
      />
      {family === "grid" && layout === "judge" && (
        <Field
          id="size"
          label="Board"
          value={state.board}
          type={(board) => act("set", { board })}
        />
      )}
      {takesRows(state, game) && (
        <Select
          id="heaps"
          label="Heaps are"
          value={state.heaps}
          options={[
            ["numbers", "numbers"],
            ["rows", "runs of pins"],
          ]}
          choose={(heaps) => act("set", { heaps })}
        />
      )}
      {takesWords(state) && (
        <div class="fields">
          <Field
            id="win"
            label="Word for winning"
            value={state.win}
            type={(win) => act("set", { win })}
          />
          <Field
            id="lose"
            label="Word for losing"
            value={state.lose}
            type={(lose) => act("set", { lose })}
          />
        </div>
      )}
    </div>
  );
}

function Editor({ state: { input }, act }: Props): VNode {
  const { text, from, to, selection } = input;
  const field = useRef<HTMLTextAreaElement>(null);
  const [page, isPaged] = [text.slice(from, to), to - from < text.length];
  useLayoutEffect(() => {
    const area = field.current;
    if (!area || !selection) return;
    area.focus();
    area.setSelectionRange(selection.start, selection.end);
    area.scrollTop =
      (lineAt(area.value, selection.start) - 3) *
      Number.parseFloat(getComputedStyle(area).lineHeight);
  }, [selection]);
  const lines = useMemo(
    () => (isPaged ? [from, to - 1, text.length - 1].map((at) => grouped(lineAt(text, at))) : []),
    [text, from, to, isPaged],
  );

  /** A long paste must not reach the field, and one over a whole page is meant to replace all pages. */
  function onPaste(event: ClipboardEvent): void {
    const [pasted, start, end] = [
      event.clipboardData?.getData("text") ?? "",
      field.current?.selectionStart ?? 0,
      field.current?.selectionEnd ?? 0,
    ];
    const isAll = end - start === page.length;
    if (pasted.length <= PAGE && !(isAll && isPaged)) return;
    event.preventDefault();
    if (isAll) act("replaceInput", pasted);
    else act("typeInput", page.slice(0, start) + pasted + page.slice(end));
  }

  return (
    <>
      <textarea
        id="input"
        ref={field}
        rows={8}
        wrap="off"
        aria-labelledby="input-title"
        value={page}
        {...VERBATIM}
        onInput={(event) => act("typeInput", event.currentTarget.value)}
        onPaste={onPaste}
      />
      {isPaged && (
        <div class="buttons" id="pages">
          <Button isOff={from === 0} press={() => act("turnInputTo", from - PAGE / 2)}>
            Earlier
          </Button>
          <Button isOff={to === text.length} press={() => act("turnInputTo", to)}>
            Later
          </Button>
          <span class="quiet">
            Lines {lines[0]} to {lines[1]} of {lines[2]} are shown. All are answered.
          </span>
        </div>
      )}
    </>
  );
}

export function Contest(props: Props): VNode {
  const { state, game, act } = props;
  const { value, fault } =
    (state.isAsked && answerTo<"contest">(state, contestOf(state, game))) || {};
  const picker = useRef<HTMLInputElement>(null);
  const [unread, setUnread] = useState<{ fault: Fault; version: number }>();
  const count = useMemo(() => value && lineAt(value.answers, value.answers.length) - 1, [value]);

  function open(file: File | undefined): void {
    if (!file) return;
    const refuse = (cause: string, advice: string): void =>
      setUnread({
        fault: faultOf(`\`${file.name}\` ${cause}`, advice),
        version: state.input.version,
      });
    if (file.size > MOST_MEBIBYTES << 20) {
      refuse(`has over ${MOST_MEBIBYTES} MiB`, "the program nimtab can answer it");
      return;
    }
    // Unlike `File.text`, this heeds the byte-order mark of UTF-16.
    const reader = new FileReader();
    reader.onload = () => act("replaceInput", String(reader.result));
    reader.onerror = () => refuse("cannot be read", "choose it again");
    reader.readAsText(file);
  }

  const line = fault?.line;
  return (
    <div id="contest" class="two">
      <section class="card" aria-labelledby="input-title">
        <h2 id="input-title">A contest’s input</h2>
        <Layout {...props} />
        <Editor {...props} />
        <div class="buttons">
          <Button id="answer" main press={() => act("answer")}>
            Answer
          </Button>
          <Button id="open" press={() => picker.current?.click()}>
            Open a file
          </Button>
          <Button id="example" press={() => act("tryExample")}>
            Try an example
          </Button>
          <Button id="clear" press={() => act("replaceInput", "")}>
            Clear
          </Button>
          {state.formerInput && (
            <Button id="restore" press={() => act("restoreInput")}>
              Bring my input back
            </Button>
          )}
          <input
            id="file"
            type="file"
            hidden
            ref={picker}
            onChange={({ currentTarget }) => {
              open(currentTarget.files?.[0]);
              currentTarget.value = "";
            }}
          />
        </div>
        <Problem fault={unread?.version === state.input.version ? unread.fault : undefined} />
        <Problem fault={fault} act={act}>
          {line && (
            <Button id="to-line" press={() => act("goToLine", line)}>
              Go to line {grouped(line)}
            </Button>
          )}
        </Problem>
      </section>
      <section class="card" aria-labelledby="answers-title">
        <h2 id="answers-title">Its answers</h2>
        <p id="answered" class="quiet" role="status">
          {value
            ? [
                `${counted(count ?? 0, "line")}.`,
                ...value.warnings.map((it) => `Warning: ${it}.`),
              ].join(" ")
            : state.isAsked
              ? ""
              : "Paste the input or open a file, and press Answer."}
        </p>
        <Output id="answers" label="The answers" text={value?.answers ?? ""} name="answers.txt" />
        <Work {...props} />
      </section>
    </div>
  );
}
