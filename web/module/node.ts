/** The module for Node, whose `fetch` reads no files. */

import { readFile } from "node:fs/promises";
import { load as loadFrom, type Nimtab, type Source } from "./index.js";

export * from "./index.js";

/** Loads the WebAssembly: by default the file that lies beside this module. */
export async function load(wasm?: Source): Promise<Nimtab> {
  const source = wasm ?? new URL("generated/engine_bg.wasm", import.meta.url);
  const isFile = source instanceof URL && source.protocol === "file:";
  return loadFrom(isFile ? await readFile(source) : source);
}
