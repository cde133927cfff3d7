// The page in the Firefox on the PATH. Playwright cannot drive a stock Firefox, so this goes by WebDriver BiDi.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { program, repository, serve } from "./harness.js";

test("Firefox plays a game and answers the sample", async (context) => {
  const { address, server } = await serve();
  context.after(() => server.close());
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: program("firefox-esr || command -v firefox", "FIREFOX"),
    timeout: 120_000,
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const text = (selector) => page.$eval(selector, (it) => it.textContent);
  const says = (selector, pattern) =>
    page.waitForFunction(
      (selector, pattern) =>
        new RegExp(pattern).test(document.querySelector(selector)?.textContent),
      {},
      selector,
      pattern,
    );

  await page.goto(`${address}#start=1111/1111/1111`);
  await says("#status", "You win in 8 moves");
  while (!(await text("#status")).includes("You win!")) {
    const ends = (await page.$eval("[data-move].wins", (it) => it.dataset.move)).split("-");
    const before = await text("#status");
    for (const end of [ends[0], ends.at(-1)]) await page.click(`[data-place="${end}"]`);
    assert.notEqual(await text("#status"), before);
    await says("#status", "You win!|^Your move.*You win in");
  }

  await page.click("#to-contest");
  await (await page.$("#file")).uploadFile(repository("tests/data/brom/sample.in"));
  await page.waitForFunction(() => document.querySelector("#input").value);
  await page.click("#answer");
  await says("#answered", "^\\d+ lines");
  assert.equal(
    await page.$eval("#answers", (it) => it.value),
    readFileSync(repository("tests/data/brom/sample.out"), "utf8"),
  );
});
