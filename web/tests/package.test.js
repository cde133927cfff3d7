// The packed npm package in fresh projects: for Node alone, and with Vite.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer } from "vite";
import { openChromium, openSite, repository, says } from "./harness.js";

const cwd = mkdtempSync(join(tmpdir(), "nimtab-"));
after(() => rmSync(cwd, { recursive: true }));
const run = (program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(cwd, name), text);
const packed = run("npm", "pack", "--silent", repository("target/npm")).trim();
run("npm", "install", "--offline", "--silent", "--prefix", ".", `./${packed}`);

const [opponent, withTable, withVite] = [
  ...readFileSync(repository("docs/manual/web.md"), "utf8").matchAll(/```js\n(.*?)```/gs),
].map((it) => it[1]);

test("the manual's examples run in Node", () => {
  write("opponent.mjs", opponent);
  // With best play on both sides, misère 5×5 lasts 18 moves.
  assert.equal(run("node", "opponent.mjs").trim().split("\n").length, 18);
  run(
    repository("target/debug/nimtab"),
    "generate",
    "-q",
    "grid",
    "cram",
    "--board",
    "4x4",
    "--tables",
    "tables",
  );
  write("table.mjs", withTable);
  assert.equal(run("node", "table.mjs"), "losing\nB2\n");
});

test("it type-checks in a project for Node alone", () => {
  write("typed.mts", withTable);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2022",
    lib: ["es2022"],
    types: ["node"],
    typeRoots: [repository("web/node_modules/@types")],
  };
  write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["typed.mts"] }));
  const check = () => run(repository("web/node_modules/.bin/tsc"));
  check();
  write("typed.mts", withTable.replace("{ table }", "{ table: 5 }"));
  assert.throws(check, ({ stdout }) => stdout.includes("typed.mts"));
});

test("it works with Vite, in development and built", async (context) => {
  write(
    "index.html",
    '<link rel="icon" href="data:,"><p></p><script type="module" src="./main.js"></script>',
  );
  write(
    "main.js",
    `${withVite}\ndocument.querySelector("p").textContent = nimtab.game("heap nim").choose("3 4 5");`,
  );
  const config = { root: cwd, base: "./", configFile: false, logLevel: "error" };
  const [server, browser] = [
    await createServer({ ...config, server: { host: "127.0.0.1", port: 0 } }),
    await openChromium(),
  ];
  context.after(() => Promise.all([server.close(), browser.close()]));
  await server.listen();
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  await says(page, "heap 1: take 2", "p");

  await build(config);
  const site = await openSite(join(cwd, "dist"));
  context.after(() => site.close());
  await site.visit("", (page) => says(page, "heap 1: take 2", "p"));
});
