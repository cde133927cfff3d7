// Times the built page in Chromium beside the native library, and exits 1 if it misses a target.

import { execFileSync } from "node:child_process";
import { openSite, PHONE, place, repository, throttle } from "./tests/harness.js";

const median = (times) => times.sort((one, other) => one - other)[times.length >> 1];

function report(job, figure, most) {
  console.log(`${job}: ${figure.toFixed(1)}, at most ${most}${figure > most ? ": MISSED" : ""}`);
  if (figure > most) process.exitCode = 1;
}

const example = ["run", "--quiet", "--release", "--example", "time_5x5", "avx2"];
const native = Number(execFileSync("cargo", example, { cwd: repository(""), encoding: "utf8" }));
const [site, module] = [await openSite(), await openSite(repository("target/npm"))];

const solves = await module.visit(
  "package.json",
  (page) =>
    page.evaluate(async () => {
      const nimtab = await (await import("./index.js")).load();
      return Array.from({ length: 41 }, () => {
        const [game, start] = [nimtab.game("brom"), performance.now()];
        game.explain("10000/00000/00000/00000/00000");
        const time = performance.now() - start;
        game.free();
        return time;
      });
    }),
  { mayFail: /404|favicon/ },
);
await module.close();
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

/** The milliseconds from each tap on a phone's screen until the frame that shows it, with the page so many times as slow. */
const timeTaps = (slowness) =>
  site.visit(
    `#opponent=friend&start=${"1111111/".repeat(6)}1111111`,
    async (page) => {
      await page.locator("#work.busy").waitFor({ state: "attached" });
      await throttle(page, slowness);
      await page.evaluate(() => {
        window.taps = [];
        // A message that is posted in a frame's callback arrives once that frame has been painted.
        addEventListener("click", ({ timeStamp }) =>
          requestAnimationFrame(() => {
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () =>
              taps.push([
                performance.now() - timeStamp,
                Boolean(document.querySelector("#work.busy")),
              ]);
            port2.postMessage(0);
          }),
        );
      });
      for (const name of ["A1", "A3", "G7", "E7", "D4", "D4", "B2", "C2", "G1", "G2", "A6", "A7"])
        await place(page, name).tap();
      await page.waitForFunction(() => taps.length === 12);
      return page.evaluate(() => taps);
    },
    PHONE,
  );
for (const slowness of [1, 4]) {
  const taps = await timeTaps(slowness);
  if (!taps.every(([, isBusy]) => isBusy)) throw new Error("the solver was not busy");
  const times = taps.map(([time]) => time);
  console.log(
    `ms to draw a tap while the solver is busy, at 1/${slowness} of the speed, in the median: ${median(times).toFixed(0)}`,
  );
  report("ms to draw the slowest of those taps", Math.max(...times), 100);
}
await site.close();
