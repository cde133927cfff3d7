// Times the built page in Chromium beside the native library, and exits 1 if it misses a target.

import { execFileSync } from "node:child_process";
import { openSite, repository } from "./tests/harness.js";

const median = (times) => times.sort((one, other) => one - other)[times.length >> 1];

function report(job, figure, most) {
  console.log(`${job}: ${figure.toFixed(1)}, at most ${most}${figure > most ? ": MISSED" : ""}`);
  if (figure > most) process.exitCode = 1;
}

const example = ["run", "--quiet", "--release", "--example", "time_5x5", "avx2"];
const native = Number(execFileSync("cargo", example, { cwd: repository(""), encoding: "utf8" }));
const site = await openSite();

const solves = await site.visit("#view=contest", (page) =>
  page.evaluate(async () => {
    const nimtab = await (await import("./module/index.js")).load();
    return Array.from({ length: 41 }, () => {
      const [game, start] = [nimtab.game("brom"), performance.now()];
      game.explain("10000/00000/00000/00000/00000");
      const time = performance.now() - start;
      game.free();
      return time;
    });
  }),
);
console.log(`5×5 takes ${median(solves).toFixed(1)} ms, and ${native.toFixed(1)} ms with AVX2`);
report("times the native time", median(solves) / native, 4);

/** The milliseconds from the start of loading until each of `selectors` is there, and the longest task. */
const load = (hash, ...selectors) =>
  site.visit(undefined, async (page) => {
    await page.addInitScript((selectors) => {
      Object.assign(window, { seen: [], longest: 0 });
      new MutationObserver(() => {
        while (selectors[seen.length] && document.querySelector(selectors[seen.length]))
          seen.push(performance.now());
      }).observe(document, { childList: true, subtree: true });
      new PerformanceObserver((tasks) => {
        longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration));
      }).observe({ type: "longtask", buffered: true });
    }, selectors);
    await page.goto(site.address + hash);
    await page.waitForFunction((count) => seen.length === count, selectors.length);
    await page.waitForTimeout(300);
    return page.evaluate(() => ({ seen, longest }));
  });

const loads = [];
for (let run = 0; run < 5; run++) loads.push(await load("", ".place.wins", "[data-sign^='✓1']"));
report("ms to the first marks", median(loads.map(({ seen }) => seen[0])), 1000);
console.log(`ms to the distances: ${median(loads.map(({ seen }) => seen[1])).toFixed(0)}`);

loads.push(
  await load("#game=grid+queen:1-", "[data-sign^='✓1']"),
  await load(`#game=bowling+60&start=${"1".repeat(60)}`, ".place.wins"),
  await load(`#game=heap+kayles&start=${"60+".repeat(12)}`, ".heap"),
  await load("#game=heap+officers&view=values&last=65536", ".dots"),
  await load("#game=bowling+20&view=values&last=65536", ".dots"),
);
console.log(`the longest task of each load: ${loads.map(({ longest }) => longest).join(", ")}`);
report(
  "ms of the longest task, where 0 is under 50",
  Math.max(...loads.map(({ longest }) => longest)),
  100,
);
await site.close();
