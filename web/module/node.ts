/** The module for Node, whose `fetch` reads no files. */

import { readFile } from "node:fs/promises";
import { load as loadFrom, type Nimtab } from "./index.js";

export * from "./index.js";

/** Loads the WebAssembly: by default the file that lies beside this module. */
export async function load(wasm?: URL | BufferSource): Promise<Nimtab> {
  return loadFrom(wasm ?? (await readFile(new URL("generated/engine_bg.wasm", import.meta.url))));
}
