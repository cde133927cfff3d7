// The page, in a browser, as people use it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { native, openSite, PHONE, place, position, repository, says, seeded } from "./harness.js";

const site = await openSite();
after(() => site.close());

const winning = (page) => page.locator("[data-move].wins").first().getAttribute("data-move");

/** Takes the first winning move at each turn, and gives how many it took. */
async function win(page, take) {
  for (let turns = 1; ; turns++) {
    await says(page, "Your move");
    const name = await winning(page);
    const ends = name.split("-");
    const address = new URLSearchParams(new URL(page.url()).hash.slice(1));
    const before = Number(address.get("at") ?? address.getAll("move").length);
    await take(ends[0], ends.at(-1));
    await page.waitForFunction((before) => {
      const [moves, status] = [
        new URLSearchParams(location.hash.slice(1)).getAll("move"),
        document.querySelector("#status").textContent,
      ];
      return (
        status.includes("win!") ||
        (moves.length === before + 2 && status.includes(`nimtab played ${moves.at(-1)}.`))
      );
    }, before);
    if ((await page.textContent("#status")).includes("You win!")) return turns;
  }
}

test("the first page is 5×5, and is won by pointer in the nine moves that it promises", () =>
  site.visit("", async (page) => {
    await says(page, "You win in 18 moves");
    assert.match(
      await page.textContent("#rules"),
      /^Take .*\. Whoever takes the last piece loses\.$/,
    );
    assert.equal(
      await win(page, async (...ends) => {
        for (const end of ends) await place(page, end).click();
      }),
      9,
    );
  }));

test("a board that is too large for a table is played as a sum of its components", () =>
  site.visit(
    `#game=grid+cram&start=1110001111/1110000000/${"0000000000/".repeat(4)}1110000011/0000000011`,
    async (page) => {
      await says(page, "You win with best play");
      await win(page, async (...ends) => {
        for (const end of ends) await place(page, end).click();
      });
    },
  ));

test("a game is won by keyboard alone", () =>
  site.visit("#game=grid+cram&start=1111/1111/1111", async (page) => {
    const focused = () => page.evaluate(() => document.activeElement.dataset.place);
    await says(page, "You win in");
    while (!(await focused())) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Escape");
    assert.equal(await page.locator(".chosen").count(), 0);
    await win(page, async (...ends) => {
      for (const end of ends) {
        for (let at = await focused(); at !== end; at = await focused()) {
          await page.keyboard.press(
            at[0] === end[0]
              ? at < end
                ? "ArrowRight"
                : "ArrowLeft"
              : at < end
                ? "ArrowDown"
                : "ArrowUp",
          );
        }
        await page.keyboard.press("Enter");
      }
    });
  }));

test("pins are won by touch, and heaps by their buttons, under the misère rule", async () => {
  await site.visit(
    "#game=bowling+2&rule=misere&start=1111111",
    (page) =>
      win(page, async (...ends) => {
        for (const end of ends) await place(page, `pin ${end}`).tap();
      }),
    PHONE,
  );
  await site.visit("#game=heap+nim&rule=misere", (page) =>
    win(page, (name) => page.click(`[data-move="${name}"]`)),
  );
});

test("a link, the back button and the page's own buttons restore a game", () =>
  site.visit("#opponent=friend&start=111/111/111&move=A1-A3&move=B2&at=1", async (page) => {
    const shows = async (text, expected) => {
      await says(page, text);
      assert.equal(await position(page), expected);
    };
    await shows("Player 2 to move", "000/111/111");
    await page.click("#forward");
    await shows("played B2", "000/101/111");
    await place(page, "C1").dblclick();
    await shows("played C1", "000/101/011");
    await page.reload();
    await shows("played C1", "000/101/011");
    await page.goBack();
    await shows("played B2", "000/101/111");
    await page.click("#back");
    await shows("played A1-A3", "000/111/111");
  }));

test("a position is set up by hand, pasted, or played on by a typed move", async () => {
  await site.visit("#start=11/11", async (page) => {
    await says(page, "nimtab wins in");
    await page.click("#edit");
    await says(page, "Set up");
    await place(page, "B2").click();
    await says(page, "You win in 2");
    await page.fill("#position", "o o .\r\no . o\r\n");
    await page.press("#position", "Enter");
    await place(page, "B3").waitFor();
    assert.equal(await position(page), "110/101");
  });
  await site.visit("#game=heap+nim&start=1000+77&opponent=friend", async (page) => {
    await page.fill("#move", "1 923");
    await page.press("#move", "Enter");
    await says(page, "Player 2 to move");
    assert.equal(await position(page), "77 77");
  });
});

test("the marks of seeded positions are the native program's", () =>
  site.visit("", async (page) => {
    const below = seeded(23);
    const pieces = (count) => Array.from({ length: count }, () => Number(below(4) > 0)).join("");
    await says(page, "18 moves");
    await page.click("summary");
    await page.locator("[data-move].loses").first().waitFor();
    const marked = async (game, rule, marks, start) => {
      await page.goto(
        `${site.address}#${new URLSearchParams({ game, rule, marks, start, opponent: "friend" })}`,
      );
      await page.locator(`#table[data-position="${start}"]`).waitFor();
      await says(
        page,
        { distance: / in \d+ move/, value: "Grundy value", outcome: "best play" }[marks],
      );
      return page.$$eval("[data-move]", (chips) =>
        chips.map((chip) => [chip.dataset.move, chip.querySelector("small").textContent]),
      );
    };
    const explained = (...words) => JSON.parse(native(["explain", ...words, "--json"]));
    for (const [name, rule, measure] of [
      ["tactix", "misere", "distance"],
      ["tactix", "normal", "value"],
      ["cram", "misere", "distance"],
      ["queen:1-", "normal", "distance"],
    ]) {
      for (let round = 0; round < 4; round++) {
        const start = Array.from({ length: 5 }, () => pieces(5)).join("/");
        const { moves, options } = explained(
          "grid",
          name,
          "--rule",
          rule,
          "--measure",
          measure,
          start,
        );
        const expected = options.map((it) => [
          it.move,
          `${moves.includes(it.move) ? "✓" : "✗"}${it.value ?? it.distance + 1}`,
        ]);
        assert.deepEqual(
          (await marked(`grid ${name}`, rule, measure, start)).sort(),
          expected.sort(),
          start,
        );
      }
    }
    const wins = (marks) =>
      marks
        .filter(([, mark]) => mark[0] === "✓")
        .map(([move]) => move)
        .sort();
    for (let round = 0; round < 8; round++) {
      const [name, rule] = [
        ["kayles", "0.137", "nim", "grundys-game"][round >> 1],
        ["normal", "misere"][round % 2],
      ];
      const start = `${3 + below(9)} ${3 + below(9)} ${below(9)}`;
      const expected = explained("heap", name, "--rule", rule, start).moves.map(
        ({ heap, take, leave }) =>
          `heap ${heap}: take ${take}, leave ${leave.join(" and ") || "nothing"}`,
      );
      assert.deepEqual(
        wins(await marked(`heap ${name}`, rule, "outcome", start)),
        expected.sort(),
        start,
      );
    }
    const row = pieces(30);
    const expected = explained("bowling", "-k", "3", row).moves.map(({ first, pins }) =>
      pins === 1 ? `${first}` : `${first}-${first + pins - 1}`,
    );
    assert.deepEqual(wins(await marked("bowling 3", "normal", "outcome", row)), expected.sort());
  }));

test("a puzzle hides its marks, tells of a wrong move, and is won in its length", () =>
  site.visit("#view=puzzles&start=1111/1111/1111/1111", async (page) => {
    await says(page, "Win in 3 turns");
    assert.equal(await page.locator(".wins").count(), 0);
    await page.click("#reveal");
    await page.click("summary");
    const wrong = await page.locator("[data-move].loses").first().getAttribute("data-move");
    await page.click("#reveal");
    await says(page, "Win in 3 turns");
    for (const at of [0, -1]) await place(page, wrong.split("-").at(at)).click();
    await says(page, /nimtab played/);
    await says(page, /The win is gone|nimtab wins!/);
    await page.click("#back");
    await says(page, "Win in 3 turns");
    await page.click("#reveal");
    await says(page, "Win in 3 turns");
    assert.equal(
      await win(page, (first, last) =>
        page.click(`[data-move="${first === last ? first : `${first}-${last}`}"]`),
      ),
      3,
    );
  }));

test("a small board gets a shorter puzzle or a message, and keeps its settings in view", async () => {
  await site.visit(
    "#game=grid+queen:1-&rule=normal&view=puzzles&start=111/111&level=6",
    async (page) => {
      await says(page, /Win in [23] turns/);
      await says(page, "no puzzle of 6 turns", ".problem");
      assert.equal(await page.inputValue("#level"), "6");
    },
  );
  await site.visit("#view=puzzles&start=11/11", async (page) => {
    await says(page, "too small", ".problem");
    assert.ok(await page.isVisible("#level"));
  });
});

test("without marks no move gives a win away, and a game may grow past the heaps of a start", async () => {
  await site.visit("#game=heap+nim&marks=none&start=100+37", async (page) => {
    await says(page, "Your move");
    assert.equal(await page.locator('[data-move$="leave 37"]').count(), 0);
  });
  await site.visit(
    `#game=heap+grundys-game&opponent=friend&start=${"3+".repeat(12)}`,
    async (page) => {
      await page.locator("[data-move]").first().click();
      await says(page, "Heap 13", "#table");
    },
  );
});

test("a long paste is answered whole", () =>
  site.visit(
    "#game=heap+nim&view=contest&layout=lines",
    async (page) => {
      await says(page, "Paste", "#answered");
      await page.evaluate(() => navigator.clipboard.writeText("3 4\n".repeat(100_000)));
      await page.press("#input", "ControlOrMeta+v");
      await says(page, "of 100,000 are shown", "#pages");
      await page.click("#answer");
      await says(page, "100,000 lines", "#answered");
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  ));

test("the plot tells a period only where one is proved", () =>
  site.visit("#game=heap+dawsons-kayles&view=values", async (page) => {
    await says(page, "period 34 from heap 53", "#pattern");
    assert.equal(await page.locator("#plot .period").count(), 1);
    await page.selectOption("#game", "heap officers");
    await says(page, "No period", "#pattern");
    assert.equal(await page.locator("#plot .period").count(), 0);
  }));

test("a contest's input is pasted in, and its answers are copied out", () =>
  site.visit(
    "#view=contest",
    async (page) => {
      for (const [game, name] of [
        ["grid tactix", "brom"],
        ["bowling 2", "bowling"],
      ]) {
        await page.selectOption("#game", game);
        await says(page, name === "brom" ? "each board" : "CodeChef", "#layout");
        await page.fill("#input", readFileSync(repository(`tests/data/${name}/sample.in`), "utf8"));
        await page.click("#answer");
        await page.click("#copy");
        await says(page, "Copied", "#contest");
        assert.equal(
          await page.evaluate(() => navigator.clipboard.readText()),
          readFileSync(repository(`tests/data/${name}/sample.out`), "utf8"),
        );
      }
      await page.fill("#input", "2\n3 2\n111\n3 2\n1<b>");
      await page.click("#answer");
      await says(page, "line 5", ".problem");
      assert.equal(await page.inputValue("#answers"), "");
      for (const game of ["grid cram", "bowling 2", "heap nim", "heap wythoff"]) {
        for (const layout of {
          g: ["judge", "lines"],
          b: ["judge", "hackerrank", "lines"],
          h: ["sized", "counted", "uncounted", "lines"],
        }[game[0]]) {
          await page.goto(
            `${site.address}#${new URLSearchParams({ game, layout, view: "contest" })}`,
          );
          await page.click("#clear");
          await says(page, "Paste", "#answered");
          await page.click("#example");
          await says(page, /^\d+ lines\.$/, "#answered");
        }
      }
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  ));

test("a malformed address gets a plain message, in which its text stays text", () =>
  site.visit("", async (page) => {
    for (const [hash, message] of [
      ["game=heap+<img+src=x>", "<img src=x>"],
      ["start=11/1", "row"],
      ["move=A1&move=A1", "Move 2"],
      ["view=%E0%A4%A", "for “view”"],
      ["start=1&start=11", "twice"],
      ["at=3", "“3” for “at”"],
      ["game=heap+nim&view=puzzles", "no view “puzzles”"],
      [`start=${"1111111/".repeat(6)}1111111`, "nimtab explain brom"],
      [`game=bowling+2&start=${"1".repeat(61)}`, "nimtab explain bowling -k 2 --rule normal '111"],
    ]) {
      await page.goto(`${site.address}#${hash}`);
      await says(page, message, ".problem");
      assert.equal(await page.locator(".problem img").count(), 0);
    }
    await page.click(".problem button");
    await says(page, "Your move");
  }));

test("long work shows its progress, and can be stopped", () =>
  site.visit("#game=bowling+200&view=values&last=65536", async (page) => {
    await page.waitForFunction(() => document.querySelector("progress")?.value > 0);
    await page.click("#stop");
    await says(page, "stopped", ".problem");
    await page.selectOption("#game", "heap nim");
    await says(page, "65,536", "#pattern");
  }));

test("your own function shows its faults in place, then its values, and is played from its link", () =>
  site.visit("#view=values&game=heap+nim", async (page) => {
    await page.selectOption("#game", { label: "Your own function…" });
    await page.fill("#name", "lambda n: [n / 2]");
    await says(page, "^", "#choice pre");
    assert.equal(await page.locator("#plot").count(), 0);
    await page.fill("#name", "lambda n: [n - k for k in range(n) if n % k]");
    await says(page, "divides by zero at n = 1", ".problem");
    await page.fill("#name", "lambda n: [n - 1, *range(n - 2)]  # <b>");
    await says(page, "A conjecture, which is not proved: g(n + 4) = g(n) + 2", "#pattern");
    await says(page, "2 heaps: 0, 2.", "#losing");
    await page.selectOption("#examples", { label: "A knight on a chessboard" });
    await page.locator("#plot canvas").waitFor();
    await page.click("#to-play");
    await page.reload();
    await page.fill("#position", "(4, 2) (7, 7)");
    await page.press("#position", "Enter");
    await says(page, "You win with best play");
    await win(page, (name) => page.click(`[data-move="${name}"]`));
  }));

test("a link's function that takes too long leaves the page alive, and can be stopped", () =>
  site.visit(
    `#${new URLSearchParams({ game: "heap lambda n: [k for k in range(10**18) if sum(digits(k)) < 0]" })}`,
    async (page) => {
      await says(page, "Heap 2 has 12", "#table");
      await page.click("#stop");
      await says(page, "stopped", ".problem");
      await page.selectOption("#game", "heap nim");
      await says(page, "with best play");
    },
  ));

test("Chomp, Node-Kayles, the queens and a large board of Cram are won through the search", async () => {
  for (const [game, size] of [
    ["chomp", "4x6"],
    ["node-kayles", "5x5"],
    ["non-attacking-queens", "6x6"],
    ["cram", "5x7"],
  ]) {
    await site.visit(`#game=grid+${game}`, async (page) => {
      await page.selectOption("#board", size);
      await win(page, async (...ends) => {
        for (const end of new Set(ends)) await place(page, end).click();
      });
    });
  }
});

test("where a board is too large to solve, nimtab moves at random only if it is told to", () =>
  site.visit(
    `#game=grid+cram&first=nimtab&start=${"111111111/".repeat(6)}111111111`,
    async (page) => {
      await says(page, "--solve", ".problem code");
      assert.ok(!(await position(page)).includes("0"));
      await page.click("#guess");
      await says(page, "nimtab played");
    },
  ));

test("axe finds nothing in any view, and none is wider than a phone", async () => {
  const views = {
    "#start=1111/1111/1111&move=A1&opponent=friend": ".place.wins",
    "#game=grid+chomp&marks=value": ".place.loses",
    [`#game=bowling+3&start=${"1".repeat(20)}`]: ".place.wins",
    "#game=heap+nim&start=3+4+1000000000000000000": ".heap .wins",
    "#view=puzzles&start=111/111/111&level=2": ".place",
    "#game=heap+kayles&view=values": "#plot svg",
    "#game=heap+wythoff&view=values&last=50": "#plot canvas",
    "#game=heap+lambda+n:+[n+/+2+for+a_long_name+in+range(100000)]&view=values": ".problem pre",
    "#view=contest": "#answered:has-text('Paste')",
    "#view=contest&game=heap+nim": "#heaps",
    "#start=11/1": ".problem",
  };
  for (const options of [{ colorScheme: "light" }, { colorScheme: "dark", ...PHONE }]) {
    await site.visit(
      undefined,
      async (page) => {
        for (const [hash, ready] of Object.entries(views)) {
          await page.goto(site.address + hash);
          await page.locator(ready).first().waitFor();
          await page.evaluate(axe.source);
          const { violations, passes } = await page.evaluate(() => axe.run());
          assert.deepEqual(
            violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
            [],
            hash,
          );
          assert.ok(passes.some(({ id }) => id === "color-contrast"));
          assert.ok(
            (await page.evaluate(() => document.documentElement.scrollWidth)) <=
              page.viewportSize().width,
            hash,
          );
        }
      },
      options,
    );
  }
});

test("the site is at most 700 KiB compressed", () => {
  const files = readdirSync(repository("target/web"), {
    recursive: true,
    withFileTypes: true,
  }).filter((it) => it.isFile());
  const bytes = files.reduce(
    (sum, file) => sum + gzipSync(readFileSync(join(file.parentPath, file.name))).length,
    0,
  );
  assert.ok(
    files.some((file) => file.name.endsWith(".wasm")) && bytes <= 700 * 1024,
    `${bytes} bytes`,
  );
});
