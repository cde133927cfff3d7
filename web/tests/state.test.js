// Random actions on the page's state, with the solver's answers arriving late and out of order.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "../../target/web-build/js/module/node.js";
import { update } from "../../target/web-build/js/page/model/actions.js";
import { CHOICES, read, written } from "../../target/web-build/js/page/model/address.js";
import { wordsOf } from "../../target/web-build/js/page/model/games.js";
import {
  atLine,
  edited,
  PAGE,
  replaced,
  turnedTo,
} from "../../target/web-build/js/page/model/input.js";
import { Engine, keyOf } from "../../target/web-build/js/page/model/questions.js";
import {
  contestOf,
  lastHeap,
  layoutOf,
  sceneOf,
  sequenceOf,
  wanted,
} from "../../target/web-build/js/page/model/scene.js";
import {
  answerTo,
  blank,
  isNimtabs,
  rulesOf,
  shownLine,
  startOf,
} from "../../target/web-build/js/page/model/state.js";
import { seeded } from "./harness.js";

const nimtab = await load();
const [engine, solver] = [new Engine(nimtab), new Engine(nimtab)];

const GAMES = [
  "grid tactix",
  "grid cram",
  "grid chomp",
  "bowling 2",
  "heap nim",
  "heap 0.137",
  "heap wythoff",
  "graph arc-kayles",
  "heap lambda n: [n - 1, [n // 3] * 2] if n else []",
];
const TYPED = [
  "3",
  "2-3",
  "",
  "0.",
  "subtract 1, 3",
  "lambda a, b: [(a - 1, b), (b - 2, a // 2)]",
  "&=#%.",
];
const POSITIONS = ["111/101", "11/11", "110111", "3 4", "(2, 3) (4, 1)", "3x3", "11/1", "5"];

/** An action that a person might take, whether or not it makes sense now. */
function anyAction(below, state, scene, visited) {
  const pick = (list) => list[below(list.length)];
  const setting = pick(["marks", "format", "layout", "heaps"]);
  const legal = scene?.legal?.length ? pick(scene.legal) : undefined;
  if (legal && below(3) > 0)
    return below(2)
      ? ["play", legal.name]
      : ["press", pick([legal.places[0], legal.places.at(-1)])];
  return pick([
    ["show", pick(["play", ...CHOICES.view])],
    ["chooseGame", pick(GAMES)],
    ["typeGame", pick(TYPED)],
    ["setRule", pick(["normal", "misere"])],
    ["set", { [setting]: pick(CHOICES[setting]) }],
    ["set", { last: pick(["20", "50"]), win: pick(["a&b", "Yes."]) }],
    ["setPlayers", { opponent: pick(CHOICES.opponent) }],
    ["setPlayers", { first: pick(CHOICES.first) }],
    ["press", below(12)],
    ["letGo"],
    ["back"],
    ["goTo", below(5)],
    ["restart"],
    ["startHere"],
    ["toggleEditing"],
    ["guess"],
    ["typePosition", pick(POSITIONS)],
    ["usePosition"],
    ["typeMove", pick(["1 1", "heap 1: leave 6", "x"])],
    ["playTyped"],
    ["newPuzzle"],
    ["setLevel", pick(["2", "3"])],
    ["toggleRevealed"],
    ["tryExample"],
    ["typeInput", pick(POSITIONS)],
    ["answer"],
    ["stop"],
    ["retry"],
    ["open", pick(visited)],
    ["open", written(state).slice(0, -1 - below(3))],
  ]);
}

/** Compares all that is shown with what a fresh game of the module says. It gives the sort of result that it has checked. */
function checkShown(state, own) {
  const game = nimtab.game(wordsOf(state.game), { rule: own.rule });
  try {
    if (state.view === "values") {
      const shown = answerTo(state, sequenceOf(state, own))?.value;
      if (shown) assert.deepEqual(shown, game.sequence(lastHeap(state, own)));
      return shown && "values";
    }
    if (state.view === "contest") {
      const question = contestOf(state, own);
      const shown = state.isAsked && answerTo(state, question)?.value;
      if (shown)
        assert.deepEqual(
          shown,
          game.answer(state.input.text, layoutOf(state), state.board, question),
        );
      return shown && "answers";
    }
    const { position, line, seats, verdict, marks } = sceneOf(state, engine, own);
    if (position === undefined) return undefined;
    const start = game.read(startOf(state, shownLine(state), own));
    const expected = line.moves
      .slice(0, line.at)
      .reduce((before, move) => game.after(before, move), start);
    assert.equal(game.read(position), expected);
    assert.ok(line.at === line.moves.length || !isNimtabs(seats, line.at));
    if (!verdict) return undefined;
    const measured = nimtab.game(wordsOf(state.game), { rule: own.rule, measure: marks });
    const truth = measured.explain(position);
    measured.free();
    const marked = ({ outcome, moves }) => [
      outcome,
      moves.map((it) => [it.name, it.wins, marks && marks !== "outcome" && it.number]).sort(),
    ];
    assert.deepEqual(marked(verdict), marked(truth));
    return "marks";
  } finally {
    game.free();
  }
}

const linkOf = (state) =>
  Object.fromEntries(Object.keys(read("").link).map((key) => [key, state[key]]));

test("what is shown belongs to the position shown, and the address restores the state", () => {
  const checked = { marks: 0, values: 0, answers: 0, replies: 0, late: 0 };
  for (let seed = 1; seed <= 40; seed++) {
    const [below, open, visited] = [seeded(seed), new Map(), ["#start=111/111"]];
    let state = update(blank(seed), engine, [
      "open",
      "#start=111/111&puzzle-start=111/111/111&last=20",
    ]);
    for (let step = 0; step < 200; step++) {
      const [before, game] = [state, engine.open(rulesOf(state)).value];
      const scene =
        game && ["play", "puzzles"].includes(state.view) ? sceneOf(state, engine, game) : undefined;
      const needed = wanted(state, engine);
      for (const question of needed) open.set(keyOf(question), question);
      let action = anyAction(below, state, scene, visited);
      if (open.size > 0 && below(2) === 0) {
        const [key, question] = [...open].at(below(2) ? -1 : below(open.size));
        open.delete(key);
        checked.late += !needed.some((it) => keyOf(it) === key);
        // A whole board of 25 cells would make this test slow, so that fails as a stopped question does.
        const isLarge =
          /^[01/]{22,}$/.test(question.position ?? "") ||
          (question.board === "5x5" && question.kind === "puzzle");
        action = [
          "answered",
          question,
          isLarge ? { fault: { message: "too large" } } : solver.answer(question),
        ];
      }
      state = update(state, engine, action);
      const where = `seed ${seed}, step ${step}: ${JSON.stringify(action).slice(0, 200)} from ${written(before)}`;
      try {
        const [was, is] = [before, state].map((it) => it[shownLine(before)]);
        if (
          action[0] !== "open" &&
          is.at === was.at + 1 &&
          is.moves[was.at] !== was.moves[was.at]
        ) {
          assert.equal(["answered", "guess"].includes(action[0]), isNimtabs(scene.seats, was.at));
          checked.replies += action[0] === "answered";
        }
        if (action[0] !== "open" && state.play.moves.length > 0 && before.play.moves.length > 0)
          assert.equal(state.seats, before.seats);
        const own = engine.open(rulesOf(state)).value;
        const sort = own && checkShown(state, own);
        if (sort) checked[sort]++;
        assert.deepEqual(linkOf(update(blank(0), engine, ["open", written(state)])), linkOf(state));
      } catch (error) {
        throw new Error(where, { cause: error });
      }
      visited.push(written(state));
    }
  }
  assert.ok(
    Object.values(checked).every((count) => count > 50),
    JSON.stringify(checked),
  );
});

test("a long input is edited a page at a time, and every line can be reached", () => {
  const below = seeded(7);
  for (const longest of [5, 300, 3 * PAGE]) {
    const lines = Array.from({ length: Math.ceil((40 * PAGE) / longest) }, (_, at) =>
      `${at}`.padEnd(below(longest), "."),
    );
    const input = replaced({ version: 0 }, lines.join("\r\n"));
    let pages = "";
    for (let page = input; pages.length < input.text.length; page = turnedTo(page, page.to)) {
      assert.ok(
        page.to - page.from <= PAGE + 1 && page.from <= pages.length && page.to > pages.length,
      );
      pages = pages.slice(0, page.from) + page.text.slice(page.from, page.to);
    }
    assert.ok(pages === lines.join("\n"));
    for (const index of [0, lines.length - 1, below(lines.length), below(lines.length)]) {
      const page = atLine(input, index + 1);
      const [shown, { start, end }] = [page.text.slice(page.from, page.to), page.selection];
      assert.ok(end > start && lines[index].startsWith(shown.slice(start, end)));
      assert.ok(
        edited(page, `${shown.slice(0, start)}!${shown.slice(start)}`).text ===
          lines.with(index, `!${lines[index]}`).join("\n"),
      );
    }
  }
});
