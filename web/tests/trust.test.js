// What is shown is so, and nothing that a person does is lost: on a slow phone and on a desktop, with taps during a solve.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import {
  DESKTOP,
  native,
  openSite,
  PHONE,
  place,
  position,
  repository,
  says,
  throttle,
} from "./harness.js";

const site = await openSite();
after(() => site.close());

/** The values of this game take the solver many seconds. */
const SLOW_VALUES = "bowling 200";
/** So does the search of this board. */
const SLOW_BOARD = `${"1111111/".repeat(6)}1111111`;

const count = (page, selector) => page.locator(selector).count();
const isSolving = (page) => page.locator("#work.busy").waitFor({ state: "attached" });
const downloaded = async (page) => {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return readFileSync(await download.path(), "utf8");
};

for (const [device, options] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  const visit = (hash, use, more = {}) =>
    site.visit(
      undefined,
      async (page) => {
        await throttle(page, 4);
        await page.goto(site.address + hash);
        const tap = (target) =>
          (typeof target === "string" ? page.locator(target) : target)[
            options.hasTouch ? "tap" : "click"
          ]();
        await use(page, tap);
      },
      { ...options, ...more },
    );

  describe(`on a ${device}`, () => {
    test("no result of the last game shows while the next is solved, or after Stop", () =>
      visit("#game=bowling+2&view=values&last=65536", async (page, tap) => {
        await says(page, "period 12", "#pattern");
        await page.selectOption("#game", { label: "Bowling, any K…" });
        await page.fill("#name", "200");
        assert.equal(await count(page, "#pattern, #plot"), 0);
        await tap("#stop");
        await says(page, "stopped", ".problem");
        assert.equal(await count(page, "#pattern, #plot"), 0);

        await page.goto(`${site.address}#start=111/111`);
        await says(page, "best play");
        await page.goto(`${site.address}#start=${SLOW_BOARD}`);
        await tap("#stop");
        await says(page, "stopped", ".problem");
        assert.equal((await page.textContent("#status")).trim(), "Your move");
        assert.equal(await count(page, ".wins, #options"), 0);
      }));

    test("a setting never changes who made a move, nor does a look at the game so far", () =>
      visit("#start=11/11&move=A1-A2&move=B1&move=B2", async (page, tap) => {
        await says(page, "nimtab wins!");
        await page.selectOption("#first", "nimtab");
        await says(page, "keeps its players", "#pending");
        await page.reload();
        await says(page, "nimtab wins!");
        await tap(page.locator("#record button").first());
        await says(page, /^Your move nimtab played B1/);
        await tap("#restart");
        await says(page, "nimtab played");
        assert.equal(await count(page, "#record button"), 1);
      }));

    test("an error goes with its cause, and a puzzle's link hides the marks", () =>
      visit("#start=111/111", async (page, tap) => {
        await page.fill("#position", "11/1");
        await page.press("#position", "Enter");
        await says(page, "Row 2", ".problem");
        await page.fill("#position", "11/10");
        assert.equal(await count(page, ".problem"), 0);
        await page.goto(`${site.address}#view=puzzles&start=1111/1111/1111`);
        await says(page, "Win in 3 turns");
        await tap("#reveal");
        await page.locator(".place.wins").first().waitFor();
        assert.doesNotMatch(await page.textContent("#play"), /6 moves/);
        await page.goto(`${site.address}#view=puzzles&start=111/110`);
        await says(page, "Win in 2 turns");
        assert.equal(await count(page, ".wins"), 0);
      }));

    test("every tap and every move counts while the solver is busy", () =>
      visit(`#opponent=friend&start=${SLOW_BOARD}`, async (page, tap) => {
        await isSolving(page);
        for (const name of ["G1", "G7"]) await tap(place(page, name));
        assert.ok((await position(page)).endsWith("/0000000"));
        await tap("#edit");
        await page.evaluate(() => {
          for (const name of ["A1", "A2", "A3"])
            document.querySelector(`[data-place="${name}"]`).click();
        });
        assert.ok((await position(page)).startsWith("0001111/"));
        assert.equal(await count(page, "#work.busy"), 1);
        // All three edits are one step, and the game before them is still there.
        await page.goBack();
        await says(page, "played G1-G7");
      }));

    test("a setting keeps the position, the rule and what is typed", () =>
      visit("#game=bowling+3&rule=misere&start=11011", async (page, tap) => {
        await page.fill("#position", "1110");
        await page.fill("#name", "2");
        await page.selectOption("#marks", "none");
        await page.selectOption("#opponent", "easy");
        assert.deepEqual(
          [
            await position(page),
            await page.inputValue("#rule"),
            await page.inputValue("#position"),
            await page.inputValue("#name"),
          ],
          ["11011", "misere", "1110", "2"],
        );
        await tap("#to-contest");
        await page.selectOption("#layout", "lines");
        await page.fill("#input", "1\n11");
        await page.fill("#name", "4");
        await tap("#answer");
        await says(page, "2 lines", "#answered");
      }));

    test("a game outlasts a puzzle, and an input outlasts an example and a reload", () =>
      visit("#opponent=friend&start=111/111&move=A1", async (page, tap) => {
        await tap("#to-puzzles");
        await page.selectOption("#board", "3x4");
        await says(page, "Win in");
        const puzzle = await position(page);
        await tap("#to-play");
        assert.equal(await position(page), "011/111");
        await tap("#to-contest");
        await page.fill("#input", "my input");
        await tap("#example");
        await tap("#example");
        await tap("#restore");
        await page.reload();
        assert.equal(await page.inputValue("#input"), "my input");
        await tap("#to-puzzles");
        assert.equal(await position(page), puzzle);
      }));

    test("a double tap makes one move, and a chosen piece can be let go", () =>
      visit("#game=heap+nim&opponent=friend&start=9+9", async (page, tap) => {
        await page.locator("[data-move]").first().dblclick();
        assert.equal(await position(page), "8 9");
        await page.goto(`${site.address}#start=111/110`);
        for (const way of ["#let-go", '[data-place="B3"]']) {
          await tap(place(page, "A1"));
          await tap(way);
          assert.equal(await count(page, ".chosen"), 0);
        }
        await tap("#edit");
        await tap("#done");
        await says(page, "Your move");
      }));

    test("a link shows its board with a full stop, a cut-off move or a tracker", () =>
      visit("", async (page) => {
        for (const [hash, expected, problems] of [
          ["start=111/101.", "111/101", 0],
          ["start=111/110&move=A1).", "011/110", 0],
          ["start=111/111&move=A1&move=B1-", "011/111", 1],
          ["start=11/11&utm_source=x", "11/11", 0],
        ]) {
          await page.goto(`${site.address}#opponent=friend&${hash}`);
          await page.locator(`#table[data-position="${expected}"]`).waitFor();
          assert.equal(await count(page, ".problem"), problems, hash);
        }
      }));

    test("a failed download says so, and trying again keeps the game", () =>
      visit(
        "",
        async (page, tap) => {
          await page.route("**/*.wasm", (route) => route.abort(), { times: 1 });
          await page.goto(`${site.address}index.html#start=101/111`);
          await says(page, "could not be downloaded", ".problem");
          await tap("#retry");
          assert.equal(await position(page), "101/111");
        },
        { mayFail: /ERR_FAILED/ },
      ));

    test("values are saved as the program exports them, and copied on a host that is not secure", () =>
      visit(
        "#view=values&last=50&game=heap+nim",
        async (page, tap) => {
          for (const [game, formats] of [
            ["dawsons-chess", ["bfile", "cpp", "rust"]],
            ["wythoff", ["bfile", "python", "csv"]],
          ]) {
            await page.selectOption("#game", `heap ${game}`);
            for (const format of formats) {
              await page.selectOption("#format", format);
              assert.equal(
                await downloaded(page),
                native(["export", "heap", game, "--up-to", "50", "--format", format]),
              );
            }
          }
          await page.fill("#from", "10, 20");
          assert.equal(await page.locator(".first div").first().textContent(), "(10, 20)28");
          await page.evaluate(() => {
            window.secure = navigator.clipboard;
            Object.defineProperty(navigator, "clipboard", { value: undefined });
          });
          await tap("#copy");
          assert.equal(await page.evaluate(() => secure.readText()), await downloaded(page));
        },
        { permissions: ["clipboard-read", "clipboard-write"] },
      ));

    test("a contest's file is opened, mended at the line of its error, and answered in its own words", () =>
      visit("#view=contest&game=heap+nim&layout=lines", async (page, tap) => {
        const text = `\ufeff${"3 3\r\n".repeat(20_000)}3 x\r\n${"3 4\r\n".repeat(9000)}`;
        await page.setInputFiles("#file", {
          name: "in.txt",
          mimeType: "text/plain",
          buffer: Buffer.from(text, "utf16le"),
        });
        await says(page, "of 29,001", "#pages");
        await page.fill("#win", "First");
        await page.fill("#lose", "Second");
        await tap("#answer");
        await tap("#to-line");
        await page.keyboard.type("3 5");
        await tap("#answer");
        assert.ok((await downloaded(page)) === "Second\n".repeat(20_000) + "First\n".repeat(9001));

        await page.selectOption("#game", "grid tactix");
        await page.selectOption("#layout", "judge");
        await tap("#clear");
        await page.fill("#input", "1\n1 1 1 1 1 1 1\n0 0 0 0 0 0 0\n");
        await tap("#answer");
        await says(page, "another size", ".problem");
        await page.fill("#size", "2x7");
        await says(page, "1 line.", "#answered");
      }));

    test("a game is taken as people type it, and its rule is stated", () =>
      visit("#game=bowling+2", async (page, tap) => {
        await page.selectOption("#board", "1x14");
        assert.equal(await position(page), "1".repeat(14));
        for (const [label, typed, rule] of [
          ["Other lines…", "2-3", "Take 2 to 3 adjacent pieces"],
          ["Other heap game…", "0.137", "take 2 and leave nothing or one heap"],
          ["Other heap game…", "subtract 1, 3, 40-", "Take 1, 3 or 40 or more counters"],
        ]) {
          await page.selectOption("#game", { label });
          await page.fill("#name", typed);
          await says(page, rule, "#rules");
        }
        await page.fill("#position", "1000");
        await page.press("#position", "Enter");
        await page.fill("#move", await page.getAttribute("#move", "placeholder"));
        await tap("text=/^Move$/");
        await says(page, "heap 1: take 1, leave 999", "#record");
      }));

    test("the position, the turn, the last move, how to move and the buttons share the first screen", () =>
      visit("", async (page) => {
        for (const hash of [
          "move=A1",
          "game=grid+chomp",
          "game=grid+cram&start=1111111/1111111/1111111/1111111/1111111",
          "view=puzzles",
          "game=bowling+3",
          "game=heap+nim",
          "game=heap+wythoff&start=3+4",
        ]) {
          await page.goto(`${site.address}#${hash}`);
          await page.locator("#table button").first().waitFor();
          await says(page, hash === "move=A1" ? "nimtab played" : "Your move");
          const hidden = await page.$$eval("#status, #how, #table button, #playing button", (all) =>
            all
              .filter((it) => {
                const { left, top, width, height, bottom } = it.getBoundingClientRect();
                const isCut = bottom > innerHeight || it.scrollHeight > it.clientHeight + 2;
                return (
                  isCut ||
                  !it.contains(document.elementFromPoint(left + width / 2, top + height / 2))
                );
              })
              .map((it) => it.outerHTML),
          );
          assert.deepEqual(hidden, [], hash);
        }
      }));

    test("pins are large, a wrapped row shows that it goes on, and the plot follows the window", () =>
      visit(`#game=bowling+2&start=${"1".repeat(30)}`, async (page) => {
        await page.locator(".goes-on").first().waitFor();
        assert.ok((await place(page, "pin 1").boundingBox()).width >= 44);
        await page.goto(`${site.address}#game=bowling+2&view=values`);
        const before = await page.getAttribute("#plot svg", "viewBox");
        await page.setViewportSize({ width: 640, height: 360 });
        await page.locator(`#plot svg:not([viewBox="${before}"])`).waitFor();
      }));

    test("leaving a view ends its work, and finishing a game by keyboard keeps the focus", () =>
      visit(
        `#${new URLSearchParams({ game: SLOW_VALUES, view: "values", last: 65536 })}`,
        async (page, tap) => {
          await page.waitForFunction(() => document.querySelector("progress")?.value > 0);
          const [worker] = page.workers();
          await Promise.all([worker.waitForEvent("close"), tap("#to-play")]);
          await page.goto(`${site.address}#game=heap+nim&start=1`);
          await page.press("[data-move]", "Enter");
          await says(page, "You win!");
          assert.equal(await page.evaluate(() => document.activeElement.id), "restart");
        },
      ));
  });
}

test("it uses nothing that Safari before 17.5 lacks or shows wrongly", async () => {
  const assets = repository("target/web/assets");
  for (const name of readdirSync(assets).filter((it) => /\.(css|js)$/.test(it))) {
    assert.doesNotMatch(readFileSync(`${assets}/${name}`, "utf8"), /light-dark\(|withResolvers/);
  }
  await site.visit("#game=heap+nim&rule=misere", async (page) => {
    await says(page, "Your move");
    assert.deepEqual(await page.locator("#marks option").allTextContents(), ["Who wins", "None"]);
  });
});
