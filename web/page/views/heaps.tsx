/** Heaps, each with a button for what a move may leave of it. */

import type { VNode } from "preact";
import { heapsOf } from "../model/games.js";
import type { Legal } from "../model/questions.js";
import type { Scene } from "../model/scene.js";
import { counted, grouped } from "../model/words.js";
import { Chip, marker } from "./marks.js";
import type { Props } from "./parts.js";

/** A larger heap is shown by its number alone. */
const MOST_COUNTERS = 30;
/** A game may split its heaps into more than can be drawn. */
export const MOST_HEAPS = 30;

const shown = (heap: string): string => (heap.startsWith("(") ? heap : grouped(heap));

function leaves({ leaves = [] }: Legal): string {
  const [first = ""] = leaves;
  if (leaves.length > 3 && leaves.every((it) => it === first))
    return `${leaves.length} × ${shown(first)}`;
  return leaves.map(shown).join(" + ") || "none";
}

export function Heaps({ scene, act }: Props & { scene: Scene }): VNode {
  const [heaps, markOf, listed] = [
    heapsOf(scene.position ?? ""),
    marker(scene),
    new Set(scene.legal?.map((it) => it.name)),
  ];
  // The winning moves that are not among the first come last, so that no button moves when they arrive.
  const extra =
    scene.verdict?.moves.filter((it) => markOf(it).kind === "wins" && !listed.has(it.name)) ?? [];
  const moves = [...(scene.legal ?? []), ...extra];
  return (
    <div class="heaps">
      {heaps.slice(0, MOST_HEAPS).map((heap, index) => (
        <div class="heap" key={`${index} ${heap}`}>
          <h2>
            Heap {index + 1}{" "}
            {heap === "0" ? "is empty" : `${heap.startsWith("(") ? "is" : "has"} ${shown(heap)}`}
            <span class="counters">
              {Number(heap) <= MOST_COUNTERS && Array.from({ length: Number(heap) }, () => <i />)}
            </span>
          </h2>
          <ul class="chips">
            {moves
              .filter((move) => move.places[0] === index)
              .map((move) => (
                <Chip
                  key={move.name}
                  move={move}
                  label={`→ ${leaves(move)}`}
                  mark={markOf(move)}
                  act={act}
                  isOff={scene.isNimtabsTurn}
                />
              ))}
          </ul>
        </div>
      ))}
      {heaps.length > MOST_HEAPS && (
        <p>And {counted(heaps.length - MOST_HEAPS, "more heap")}, whose moves can be typed.</p>
      )}
    </div>
  );
}
