// The npm package, as it is packed, beside the native program.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { load, NimtabError } from "../../target/npm/node.js";
import { native, repository, seeded } from "./harness.js";

const nimtab = await load();
const data = (name) => readFileSync(repository(`tests/data/${name}`), "utf8");

function inFolder(use) {
  const cwd = mkdtempSync(join(tmpdir(), "nimtab-"));
  try {
    use(cwd);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function failure(work) {
  try {
    work();
  } catch (error) {
    assert.ok(error instanceof NimtabError, String(error));
    return error;
  }
  assert.fail("it did not fail");
}

test("the samples get their answers, however they were saved", () => {
  for (const [game, name] of [
    ["brom", "brom"],
    ["bowling 2", "bowling"],
  ]) {
    const input = data(`${name}/sample.in`);
    for (const saved of [input, `\ufeff${input.replaceAll("\n", "\r\n")}`, input.trimEnd()]) {
      assert.deepEqual(nimtab.game(game).answer(saved), {
        answers: data(`${name}/sample.out`),
        warnings: [],
      });
    }
  }
  assert.match(nimtab.game("heap nim").answer("2\n1 1\n3 4\n", "lines").warnings[0], /may count/);
  assert.throws(
    () => nimtab.game("heap nim").answer("2\n1 1\n3 4\n"),
    /a count and then a position/,
  );
  assert.equal(nimtab.game("heap nim").answer("3\n1 2 3\n", "uncounted").answers, "losing\n");
  assert.equal(nimtab.game("grid cram").explain("..#|..#").position, "110/110");
  assert.throws(() => nimtab.game("grid cram").explain("...."), /dots alone/);
});

test("the vector kernel gives every position of 4×4 the native program's numbers", () => {
  const rows = (number) => number.toString(2).padStart(16, "0").match(/..../g).join("/");
  const input = Array.from({ length: 2 ** 16 }, (_, number) => `${rows(number)}\n`).join("");
  for (const [name, rule, measure] of [
    ["tactix", "misere", "distance"],
    ["cram", "misere", "value"],
    ["queen:1-", "normal", "outcome"],
  ]) {
    const expected = native(
      ["query", "grid", name, "--rule", rule, "--measure", measure, "--lines", "--solve"],
      input,
    );
    assert.ok(
      nimtab.game(`grid ${name}`, { rule, measure }).answer(input, "lines").answers === expected,
      name,
    );
  }
});

test("a perfect opponent never lets a win go, and its moves are legal", () => {
  const below = seeded(1);
  for (const game of [
    "bowling 2",
    "bowling 3",
    "heap nim",
    "heap grundys-game",
    "heap 0.137",
    "grid cram",
  ]) {
    for (const rule of ["normal", "misere"]) {
      const solved = nimtab.game(game, { rule });
      let position = { b: "1111111011110111111", h: "9 12 5", g: "1111/1111/1110" }[game[0]];
      for (
        let now = solved.explain(position);
        now.moves.length > 0;
        now = solved.explain(position)
      ) {
        const name = solved.choose(position, { seed: below(1000) });
        assert.equal(now.moves.find((move) => move.name === name).wins, now.outcome === "winning");
        const any = now.moves[below(now.moves.length)];
        position = solved.after(position, any.name);
        assert.equal(position, any.after);
      }
      assert.equal(solved.choose(position), undefined);
    }
  }
});

/** The name of a move, from the program's JSON. */
function nameOf(move) {
  if (typeof move === "string") return move;
  const { first, pins, heap, take, leave } = move;
  if (pins) return pins === 1 ? `${first}` : `${first}-${first + pins - 1}`;
  const heaps = leave.map((it) => (Array.isArray(it) ? `(${it.join(", ")})` : it));
  const taken = take === undefined ? "" : `take ${take}, `;
  return `heap ${heap}: ${taken}leave ${heaps.join(" and ") || "nothing"}`;
}

test("the shared positions get the program's analysis and its chosen move", () => {
  for (const { game, position, analysis, chosen } of JSON.parse(data("positions.json"))) {
    const [name, ...words] = game.split(", ");
    const rule = words.find((word) => ["normal", "misere"].includes(word));
    const measure = words.find((word) => word !== rule);
    const [solved, where] = [nimtab.game(name, { rule, measure }), `${game}: ${position}`];
    const { outcome, number, moves, complete } = solved.explain(position);
    const expected = analysis.grundy ?? analysis[measure];
    assert.deepEqual([outcome, number], [analysis.outcome, expected?.toString() ?? null], where);

    const ours = moves.filter((move) => move.wins).map((move) => move.name);
    const theirs = analysis.moves.map(nameOf);
    // Of a large heap, only the first 24 winning moves are sure to be listed.
    const sure = complete ? theirs : theirs.slice(0, 24);
    const compared =
      complete || theirs.length <= 24 ? ours : ours.filter((it) => sure.includes(it));
    assert.deepEqual(compared.sort(), sure.sort(), where);
    if (analysis.options) {
      assert.deepEqual(
        moves.map((move) => [move.name, move.number]),
        analysis.options.map((option) => [option.move, String(option[measure])]),
        where,
      );
    }
    assert.equal(solved.choose(position, { seed: 1 }) ?? null, chosen, where);
    solved.free();
  }
});

test("with no seed, the opponent takes the most pins that win, as the program does", () => {
  assert.equal(nimtab.game("bowling 3").choose("111"), "1-3");
});

test("a function is a game on heaps", () => {
  const divisors = nimtab.game("heap lambda n: [n - d for d in divisors(n) if d < n]");
  assert.deepEqual(divisors.sequence(8).values, [0, 0, 1, 0, 2, 0, 1, 0, 3]);
  assert.equal(divisors.answer("1\n2\n12 30\n", "sized").answers, "winning\n");
  const wythoff = nimtab.game("heap wythoff");
  assert.deepEqual(wythoff.sequence(2).values, [0, 1, 2, 1, 2, 0, 2, 0, 1]);
  const [move] = wythoff.explain("3 4").moves.filter((it) => it.wins);
  assert.deepEqual([move.places, move.leaves, move.after], [[0], ["(1, 2)"], "(1, 2)"]);
  const { message, excerpt } = failure(() => nimtab.game("heap lambda n: [6 // n]").explain("0"));
  assert.match(message, /divides by zero at n = 0/);
  assert.equal(excerpt.split("\n")[1].indexOf("^"), excerpt.indexOf("//"));
  assert.match(failure(() => nimtab.game("heap lambda n: [n + 1]").explain("0")).command, /nimtab/);
  assert.equal(failure(() => wythoff.answer("1 2\n3\n", "lines")).line, 2);
});

test("boards and graphs that have no table are searched", () => {
  const chomp = nimtab.game("grid chomp").explain("1111/1111/1111");
  const [move, ...others] = chomp.moves.filter((it) => it.wins);
  assert.deepEqual([move.name, move.places, others], ["B3", [6, 7, 10, 11], []]);
  const cram = nimtab.game("grid cram", { measure: "value" });
  assert.equal(cram.answer(`${"1111111/".repeat(4)}1000000`, "lines").answers, "3\n");
  const nodes = nimtab.game("graph node-kayles", { measure: "value" });
  assert.equal(nodes.answer("IheA@GUAo\na-b b-c\n").answers, "1\n2\n");
  assert.equal(nodes.choose("a-b b-c"), "b");
  const stopped = nimtab.game("grid cram", { onProgress: () => assert.fail("enough") });
  assert.throws(() => stopped.explain(`${"111111111/".repeat(6)}111111111`), /enough/);
});

test("the rules alone list the moves that an explanation does", () => {
  for (const { game, position } of JSON.parse(data("positions.json"))) {
    const opened = nimtab.game(game.split(", ")[0], { rule: game.match(/normal|misere/)?.[0] });
    const [listed, explained] = [opened.moves(position), opened.explain(position)];
    const plain = (moves) =>
      moves
        .filter((it) => !it.extra)
        .map((it) => [it.name, it.places, it.leaves])
        .sort();
    assert.deepEqual(
      [plain(listed.moves), listed.complete],
      [plain(explained.moves), explained.complete],
      game,
    );
    opened.free();
  }
  const failing = nimtab.game("heap lambda n: [6 // (k - 3) for k in range(n)]");
  assert.match(failure(() => failing.moves("9")).message, /divides by zero/);
});

test("a table is opened from its bytes, and is then the only source", () => {
  const stored = (name) => readFileSync(repository(`tests/data/format-1/${name}.ntb`));
  for (const [words, name, inside, outside] of [
    ["brom", "brom-3x3-misere", "111/111/110", "1111/1111"],
    ["heap 0.123", "misere-octal-0.123-40", "9 14", undefined],
    ["heap grundys-game", "heap-grundys-game-400", "400 7", "401"],
    ["heap wythoff", "function-2cba6c913356a5915334bd84da74606a-12x9", "12 9", "13 9"],
  ]) {
    const [table, rule] = [stored(name), name.includes("misere") ? "misere" : "normal"];
    const game = nimtab.game(words, { table, rule });
    assert.deepEqual(game.explain(inside), nimtab.game(words, { rule }).explain(inside));
    if (outside) assert.match(failure(() => game.explain(outside)).message, /no table/);
    table[4096] ^= 1;
    assert.match(
      failure(() => nimtab.game(words, { table, rule }).explain(inside)).message,
      /checksum/,
    );
  }
  assert.match(
    failure(() => nimtab.game("grid cram", { table: stored("brom-3x3-misere") }).explain("11"))
      .message,
    /no table/,
  );
  assert.match(
    failure(() => nimtab.game("brom", { table: stored("brom-3x6-misere-packed") }).explain("11"))
      .message,
    /packed/,
  );
});

test("a file of moves is taken as text", () => {
  const game = nimtab.game("grid", {
    moves: "\ufeffboard 1x3\r\nA2 clears A1 A3 # all\r\nA1\r\n",
    measure: "value",
  });
  assert.deepEqual([game.explain("111").number, game.after("111", "A2")], ["2", "000"]);
  assert.equal(failure(() => nimtab.game("grid", { moves: "A1\nA1 x" })).line, 2);
});

test("many heaps take little memory, and running out of it harms no later call", () => {
  const [nim, before] = [nimtab.game("heap nim"), process.memoryUsage().rss];
  const { moves } = nim.explain(Array.from({ length: 500 }, (_, at) => 10 ** 15 + at).join(" "));
  assert.ok(moves.length === 500 * 24 && process.memoryUsage().rss - before < 150 * 2 ** 20);

  // Node can limit the pages of WebAssembly's memory only as it starts.
  const script = `
    const nim = (await (await import(process.argv[1])).load()).game("heap nim");
    try { nim.explain("99 ".repeat(10_000_000)) } catch (error) { console.log(error.name, error.message) }
    console.log(nim.choose("3 4 5"));`;
  const words = [
    "--wasm-max-mem-pages=300",
    "--input-type=module",
    "-e",
    script,
    repository("target/npm/node.js"),
  ];
  assert.match(
    execFileSync("node", words, { encoding: "utf8" }),
    /^NimtabError .*memory.*\nheap 1: take 2/,
  );
});

test("huge heaps keep all their digits", () => {
  const { number, moves, complete } = nimtab.game("heap nim").explain("999999999999999999 5");
  assert.deepEqual([number, complete], [String(999999999999999999n ^ 5n), false]);
  assert.deepEqual(
    moves.filter((move) => move.wins).map((move) => move.after),
    ["5 5"],
  );
});

test("a puzzle has one winning move and the length that was asked for", () => {
  for (const [rule, distance] of [
    ["misere", "6"],
    ["normal", "5"],
  ]) {
    const game = nimtab.game("brom", { rule, measure: "distance" });
    const { number, moves } = game.explain(game.puzzle("4x4", 3, 7));
    assert.deepEqual([number, moves.filter((move) => move.wins).length], [distance, 1]);
    assert.equal(game.puzzle("2x2", 6), undefined);
  }
});

test("bad input is refused, and the game goes on working", () => {
  const [brom, pins] = [nimtab.game("brom"), nimtab.game("bowling 2")];
  for (const [work, cause] of [
    [() => nimtab.game("chess"), /no game/],
    [() => nimtab.game("grid moves:x"), /file of moves/],
    [() => nimtab.game("bowling 0"), /1 to 255/],
    [() => nimtab.game("brom", { rule: "odd" }), /odd/],
    [() => brom.explain("11/1"), /row/],
    [() => brom.explain(7), /no string/],
    [() => brom.after("10/01", "A1-A2"), /A2/],
    [() => brom.choose("11/11", { mistakes: 300 }), /300/],
    [() => brom.answer("2\n1 1 1\n"), /line 2/],
    [() => brom.answer("1", "sized"), /layout/],
    [() => brom.puzzle("4x4", 3), /distance/],
    [() => brom.sequence(5), /heaps/],
    [() => pins.after("1111", "1-3"), /at most 2 pins/],
    [() => pins.sequence(-1), /-1/],
    [() => brom.answer("1", "judge", 5), /no string/],
    [() => nimtab.game("brom", { rule: 1 }), /no string/],
    [() => nimtab.game("bowling 3").answer("1\n1\nI\n", "hackerrank"), /K = 2/],
    [() => nimtab.game("brom", { measure: "distance" }).explain("111111/".repeat(6)), /32 cells/],
  ]) {
    assert.match(failure(work).message, cause);
  }
  assert.equal(brom.explain("11/11").outcome, "losing");
});

test("a listener that throws stops the work, and the game goes on working", () => {
  let stops = true;
  const game = nimtab.game("brom", { onProgress: () => stops && assert.fail("enough") });
  assert.throws(() => game.explain("1111/1111/1111/1111"), /enough/);
  stops = false;
  assert.equal(game.explain("1111/1111/1111/1111").outcome, "losing");
});

test("a job that is too large gives a command that does it", () => {
  const env = { PATH: `${repository("target/debug")}:${process.env.PATH}` };
  const distances = nimtab.game("grid cram", { measure: "distance" });
  const large = Array(9).fill("111111111").join("/");
  assert.equal(
    failure(() => nimtab.game("grid cram").explain(large)).command,
    `nimtab explain grid cram ${large} --solve`,
  );
  for (const [work, printed] of [
    [() => distances.explain("1111111111111/1111111111111"), /player to move/],
    [() => nimtab.game("heap wythoff").sequence(300), /^300,300,\d+$/m],
    [() => nimtab.game("heap officers").explain("70000"), /70,000/],
    [() => nimtab.game("heap officers").sequence(70000), /^70000 \d+$/m],
    [() => nimtab.game("bowling 2").sequence(70000), /^70000 \d+$/m],
    [() => nimtab.game("heap officers").answer("70000", "lines"), /^winning|^losing/],
  ]) {
    inFolder((cwd) => {
      writeFileSync(join(cwd, "input.txt"), "70000\n");
      assert.match(
        execSync(failure(work).command, { cwd, env, encoding: "utf8", stdio: "pipe" }),
        printed,
      );
    });
  }
});
