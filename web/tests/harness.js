// Serves the built site on the loopback address, and opens it in the Chromium on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const repository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
// The site must work under any path.
const PREFIX = "/some/where/";

/** The program of this name on the PATH, unless the variable names another. */
export function program(name, variable) {
  return (
    process.env[variable] ??
    execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim()
  );
}

export const openChromium = () =>
  chromium.launch({ executablePath: program("chromium", "CHROMIUM") });

/** Serves a folder, and gives its address. */
export async function serve(folder = repository("target/web")) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(PREFIX.length) || "index.html";
    const body =
      pathname.startsWith(PREFIX) && (await readFile(join(folder, name)).catch(() => false));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
    response.end(body || "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return { address: `http://127.0.0.1:${server.address().port}${PREFIX}`, server };
}

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

/** Makes the page's main thread so many times as slow. */
export async function throttle(page, rate) {
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate });
}

export async function openSite(folder) {
  const [{ address, server }, browser] = [await serve(folder), await openChromium()];
  return {
    address,
    /** Runs `use` on a new page, and fails if its console had an error or it asked another host. */
    async visit(hash, use, options = {}) {
      const context = await browser.newContext({ ...DESKTOP, ...options });
      context.setDefaultTimeout(60_000);
      const [page, faults] = [await context.newPage(), []];
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(String(error)));
      context.on(
        "request",
        (request) =>
          request
            .url()
            .replace(/^blob:/, "")
            .startsWith(new URL(address).origin) || faults.push(request.url()),
      );
      try {
        if (hash !== undefined) await page.goto(address + hash);
        const result = await use(page);
        assert.deepEqual(
          faults.filter((it) => !options.mayFail?.test(it)),
          [],
        );
        return result;
      } finally {
        await context.close();
      }
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** What the native program prints. */
export function native(words, input) {
  return execFileSync(repository("target/debug/nimtab"), words, {
    input,
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** Numbers below a bound, the same for the same seed. */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** Waits until an element has this text. */
export const says = (page, text, where = "#status") =>
  page.locator(where, { hasText: text }).first().waitFor();
export const place = (page, name) => page.locator(`[data-place="${name}"]`);
export const position = (page) => page.getAttribute("#table", "data-position");
