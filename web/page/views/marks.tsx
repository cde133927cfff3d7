/** A move's mark, as a sign and in words, so that it never rests on colour alone. */

import type { VNode } from "preact";
import type { Act } from "../model/actions.js";
import type { Judged, Legal } from "../model/questions.js";
import type { Marks, Scene } from "../model/scene.js";
import { counted, grouped } from "../model/words.js";

export interface Mark {
  /** Its class: `wins` or `loses`. All three are empty if the move has no mark. */
  kind: string;
  sign: string;
  words: string;
}

function markOf(move: Judged | undefined, marks: Marks): Mark {
  if (!move || !marks) return { kind: "", sign: "", words: "" };
  const [kind, tick] = move.wins ? ["wins", "✓"] : ["loses", "✗"];
  if (move.number === null || marks === "outcome") return { kind, sign: tick, words: `, ${kind}` };
  // A distance counts the move itself.
  const moves = Number(move.number) + 1;
  return marks === "distance"
    ? { kind, sign: tick + moves, words: `, ${kind} in ${counted(moves, "move")}` }
    : {
        kind,
        sign: tick + grouped(move.number),
        words: `, ${kind}, leaves the value ${move.number}`,
      };
}

/** Gives the mark of any of a scene's moves. There are none on nimtab's turn. */
export function marker({
  verdict,
  marks,
  isNimtabsTurn,
}: Scene): (move: Legal | undefined) => Mark {
  const judged = new Map(isNimtabsTurn ? [] : verdict?.moves.map((move) => [move.name, move]));
  return (move) => markOf(move && judged.get(move.name), marks);
}

export function legend(marks: Marks): string {
  const numbers = {
    outcome: "",
    distance: " The number is how many moves the game then lasts, this one included.",
    value: " The number is the Grundy value that it leaves.",
  };
  return marks ? `✓ marks a winning move, ✗ a losing one.${numbers[marks]}` : "";
}

/** A button that makes a move. `point` hears when it is pointed at. */
export function Chip(props: {
  move: Legal;
  label: string;
  mark: Mark;
  act: Act;
  isOff: boolean;
  point?: (move: Legal | undefined) => void;
}): VNode {
  const { move, label, mark, point } = props;
  return (
    <li>
      <button
        type="button"
        class={mark.kind}
        data-move={move.name}
        aria-disabled={props.isOff}
        // A key's click has no count.
        onClick={(event) =>
          props.act("play", move.name, event.detail > 0 ? event.timeStamp : undefined)
        }
        onPointerEnter={() => point?.(move)}
        onFocus={() => point?.(move)}
        onPointerLeave={() => point?.(undefined)}
        onBlur={() => point?.(undefined)}
      >
        {label}
        <small aria-hidden="true">{mark.sign}</small>
        <span class="unseen">{(label === move.name ? "" : `, ${move.name}`) + mark.words}</span>
      </button>
    </li>
  );
}
