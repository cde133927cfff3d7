/** The small parts that every view is made of. */

import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Fault } from "../../module/error.js";
import type { Game } from "../../module/index.js";
import { type Act, STOPPED } from "../model/actions.js";
import type { Engine } from "../model/questions.js";
import type { State } from "../model/state.js";

/** What every view is given. */
export interface Props {
  state: State;
  engine: Engine;
  game: Game;
  act: Act;
  /** Whether the solver still has something to answer. */
  isBusy: boolean;
}

/** The attributes of a field whose text is no prose. */
export const VERBATIM = { autocapitalize: "off", autocomplete: "off", spellcheck: false } as const;

export function Select<V extends string>(props: {
  id: string;
  label: string;
  value: V;
  options: (readonly [value: V, title: string])[];
  choose: (value: V) => void;
  wide?: boolean;
}): VNode {
  return (
    <label class={props.wide ? "wide" : ""}>
      {props.label}
      <select
        id={props.id}
        value={props.value}
        onChange={(event) => props.choose(event.currentTarget.value as V)}
      >
        {props.options.map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Field(props: {
  id: string;
  label: string;
  value: string;
  type: (text: string) => void;
  wide?: boolean;
  placeholder?: string | undefined;
}): VNode {
  return (
    <label class={props.wide ? "wide" : "narrow"}>
      {props.label}
      <input
        id={props.id}
        value={props.value}
        placeholder={props.placeholder}
        {...VERBATIM}
        onInput={(event) => props.type(event.currentTarget.value)}
      />
    </label>
  );
}

/** A button that cannot be used stays in reach of the keyboard, so that it never drops the focus. */
export function Button(props: {
  id?: string;
  press: () => void;
  isOff?: boolean;
  isOn?: boolean;
  main?: boolean;
  children: ComponentChildren;
}): VNode {
  return (
    <button
      type="button"
      id={props.id}
      class={props.main ? "main" : ""}
      aria-disabled={props.isOff}
      aria-pressed={props.isOn}
      onClick={() => props.isOff || props.press()}
    >
      {props.children}
    </button>
  );
}

/** A message quotes what was typed, which may be very long. */
const LONGEST = 600;

/** Between backquotes, a message quotes what was typed. */
function sentence(text: string): string {
  const short = text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
  const quoted = short.replace(/`([^`]*)`/g, "“$1”");
  return quoted.charAt(0).toUpperCase() + quoted.slice(1) + (/[.?…]$/.test(quoted) ? "" : ".");
}

/** A fault, and buttons that mend it. With `act`, one that may pass has a button to try again. */
export function Problem({
  fault,
  act,
  children,
}: {
  fault: Fault | undefined;
  act?: Act;
  children?: ComponentChildren;
}): VNode | null {
  if (!fault) return null;
  const mayPass = fault === STOPPED || fault.message.startsWith("the solver");
  return (
    <div class="problem" role="alert">
      <p>
        {sentence(fault.message)} {fault.advice && sentence(fault.advice)}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      {fault.excerpt && <pre tabIndex={0}>{fault.excerpt}</pre>}
      {fault.command && <code>{fault.command}</code>}
      <div class="buttons">
        {act && mayPass && (
          <Button id="retry" press={() => act("retry")}>
            Try again
          </Button>
        )}
        {children}
      </div>
    </div>
  );
}

/** The solver's progress. It has a place of its own, so it covers nothing and moves nothing. */
export function Work({ isBusy, act }: Pick<Props, "isBusy" | "act">): VNode {
  return (
    <div id="work" class={isBusy ? "busy" : ""}>
      <label>
        Solving… <progress />
      </label>
      <Button id="stop" press={() => act("stop")}>
        Stop
      </Button>
    </div>
  );
}

/** Only a secure address has the clipboard's own interface, so this goes by the older event. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

function download(text: string, name: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Buttons that copy a text, or with a `name`, also save it as a file. */
export function TakeAway({
  text,
  name,
  id = "copy",
  label = "Copy",
}: {
  text: string;
  name?: string;
  id?: string;
  label?: string;
}): VNode {
  const [copied, setCopied] = useState<{ text: string; isDone: boolean }>();
  const press = async (): Promise<void> => {
    const isDone =
      copy(text) ||
      (await navigator.clipboard?.writeText(text).then(
        () => true,
        () => false,
      ));
    setCopied({ text, isDone: Boolean(isDone) });
  };
  return (
    <div class="buttons">
      <Button id={id} isOff={!text} press={press}>
        {label}
      </Button>
      {name && (
        <Button id="download" isOff={!text} press={() => download(text, name)}>
          Download
        </Button>
      )}
      <span class="quiet" role="status">
        {copied?.text === text &&
          (copied.isDone ? "Copied." : "The browser did not allow copying.")}
      </span>
    </div>
  );
}

/** The start of a text that may be too long to lay out, and buttons to take all of it away. */
export function Output({
  id,
  label,
  text,
  name,
}: {
  id: string;
  label: string;
  text: string;
  name: string;
}): VNode {
  const MOST = 10_000;
  const isCut = text.length > MOST;
  return (
    <>
      <textarea
        id={id}
        rows={8}
        aria-label={label}
        readOnly
        value={isCut ? `${text.slice(0, text.lastIndexOf("\n", MOST) + 1 || MOST)}…` : text}
      />
      {isCut && <p class="quiet">Only the start is shown. Copy and Download give all.</p>}
      <TakeAway text={text} name={name} />
    </>
  );
}

/** The width of the element that gets the reference, which follows the window. It is 0 at first. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const [element, [width, setWidth]] = [useRef<HTMLDivElement>(null), useState(0)];
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth ?? 0);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);
  return [element, width];
}
