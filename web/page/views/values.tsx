/** The view Values: a game's Grundy values, their pattern, and ways to take them away. */

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Sequence } from "../../module/index.js";
import { CHOICES, type Settings } from "../model/address.js";
import { heapAt, listed } from "../model/lists.js";
import { lastHeap, sequenceOf, sourceOf } from "../model/scene.js";
import { answerTo } from "../model/state.js";
import { counted, grouped } from "../model/words.js";
import { Field, Output, Problem, type Props, Select, Work } from "./parts.js";
import { HeatMap, Plot } from "./plot.js";

/** So many values stand side by side, and so many losing heaps are named. */
const SHOWN = 40;

const FORMATS: Record<Settings["format"], [title: string, file: string]> = {
  list: ["A list", "grundy.txt"],
  csv: ["CSV", "grundy.csv"],
  bfile: ["A b-file, for the OEIS", "b-file.txt"],
  cpp: ["C++", "grundy.cpp"],
  python: ["Python", "grundy.py"],
  rust: ["Rust", "grundy.rs"],
};

function pattern({ period, formula, conjecture }: Sequence, last: number): string {
  const sentences = [
    formula && `The value of a heap of n is ${formula}.`,
    period &&
      `The values repeat with period ${grouped(period.length)} from heap ${grouped(period.from)} on, which is proved.`,
  ].filter(Boolean);
  if (sentences.length > 0) return sentences.join(" ");
  if (!conjecture) return "No period is proved this far.";
  const rise = conjecture.saltus > 0 ? ` + ${grouped(conjecture.saltus)}` : "";
  return `A conjecture, which is not proved: g(n + ${grouped(conjecture.period)}) = g(n)${rise} from n = ${grouped(conjecture.from)}. It is seen only up to ${grouped(last)}.`;
}

function Found(props: Props & { sequence: Sequence }): VNode {
  const { state, game, act, sequence } = props;
  const [{ values }, parameters, last] = [
    sequence,
    game.parameters ?? ["n"],
    lastHeap(state, game),
  ];
  const width = parameters.length;
  const heap = (index: number): string =>
    width === 1 ? grouped(index) : `(${heapAt(index, width, last).join(", ")})`;
  const [largest, losing] = useMemo(
    () => [
      values.reduce((one, other) => Math.max(one, other)),
      [...values.keys()].filter((index) => values[index] === 0),
    ],
    [values],
  );
  const [typed, setTyped] = useState("");
  const numbers = (width === 1 ? typed.replace(/[,_ ]/g, "") : typed).match(/\d+/g) ?? [];
  const from = parameters.reduce(
    (index, _, at) => index * (last + 1) + Math.min(Number(numbers[at] ?? 0), last),
    0,
  );
  const format = state.format === "bfile" && width > 2 ? "csv" : state.format;
  const source = sourceOf(state, game);
  const code = source && answerTo<"source">(state, source);
  const isList = !source;
  const list = useMemo(
    () => (isList ? listed(format, values, parameters, last) : ""),
    [isList, format, values, last],
  );
  return (
    <>
      <p id="pattern" role="status">
        {width === 1 && pattern(sequence, last)} The largest value here is {grouped(largest)}, first
        at heap {heap(values.indexOf(largest))}.
      </p>
      <p id="losing">
        The value 0, which is losing, belongs to {counted(losing.length, "heap")}
        {losing.length > 0 &&
          `: ${losing
            .slice(0, SHOWN)
            .map((it) => (width === 1 ? String(it) : heap(it).replaceAll(" ", "\u00a0")))
            .join(", ")}`}
        {losing.length > SHOWN ? ", …" : "."}
      </p>
      {width === 1 && <Plot sequence={sequence} largest={largest} />}
      {width === 2 && (
        <HeatMap sequence={sequence} largest={largest} parameters={parameters} last={last} />
      )}
      <h3>Some heaps, and their values</h3>
      <div class="fields">
        <Field id="from" label="From heap" placeholder={heap(0)} value={typed} type={setTyped} />
      </div>
      <dl class={width === 1 ? "first" : "first tuples"}>
        {values.slice(from, from + SHOWN).map((value, at) => (
          <div key={heap(from + at)}>
            <dt>{heap(from + at)}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <h3>Take them away</h3>
      <div class="fields">
        <Select
          id="format"
          label="Format"
          value={format}
          options={CHOICES.format
            .filter((it) => it !== "bfile" || width <= 2)
            .map((it) => [it, FORMATS[it][0]])}
          choose={(it) => act("set", { format: it })}
        />
      </div>
      <Problem fault={code?.fault} act={act} />
      <Output
        id="export"
        label="The values in that format"
        text={code?.value ?? list}
        name={FORMATS[format][1]}
      />
    </>
  );
}

export function Values(props: Props): VNode {
  const { state, game, act } = props;
  const { value: sequence, fault } = answerTo<"sequence">(state, sequenceOf(state, game)) ?? {};
  // Several choices may come to the same bound, if a heap has several numbers. The least stands for them.
  const choices = [...CHOICES.last].sort((one, other) => Number(other) - Number(one));
  const bounds = new Map(choices.map((last) => [lastHeap({ ...state, last }, game), last]));
  return (
    <section id="values" class="card" aria-labelledby="values-title">
      <h2 id="values-title">Grundy values</h2>
      <div class="fields">
        <Select
          id="last"
          label="Heaps up to"
          value={bounds.get(lastHeap(state, game)) ?? state.last}
          options={[...bounds].reverse().map(([bound, last]) => [last, grouped(bound)])}
          choose={(last) => act("set", { last })}
        />
        <Work {...props} />
      </div>
      <Problem fault={fault} act={act} />
      {sequence && <Found {...props} sequence={sequence} />}
      <p class="quiet">
        Under the normal rule each heap has a <i>Grundy value</i>: the least number that is not the
        value of a position it can move to. A position is losing when the xor of its heaps’ values
        is 0.
      </p>
    </section>
  );
}
