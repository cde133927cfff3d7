/** A board or a row of pins. A move is made by choosing its two ends, or in a game like Chomp, its one piece. */

import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import { familyOf, rowsOf } from "../model/games.js";
import type { Legal } from "../model/questions.js";
import { endsOf, type Scene } from "../model/scene.js";
import { marker } from "./marks.js";
import { type Props, useWidth } from "./parts.js";

/** The least pixels of a pin, and those beside a line of pins. */
const PIN = 44;
const BESIDE_PINS = 36;

interface BoardProps extends Props {
  scene: Scene;
  /** The move whose pieces are ringed, and what changes that. */
  pointed: Legal | undefined;
  point: (move: Legal | undefined) => void;
}

export function Board({ state, game, act, scene, pointed, point }: BoardProps): VNode {
  const [frame, width] = useWidth();
  const [cursor, setCursor] = useState(0);
  const [isRow, rows] = [familyOf(state.game) === "bowling", rowsOf(scene.position ?? "")];
  const [pieces, columns] = [[...rows.join("")].map((it) => it === "1"), rows[0]?.length ?? 0];
  // A long row is laid out in lines of equal length.
  const lines = isRow
    ? Math.ceil(columns / Math.max(5, Math.floor((width - BESIDE_PINS) / PIN)))
    : rows.length;
  const perLine = Math.ceil(pieces.length / lines);
  const letter = (row: number): string => String.fromCharCode(65 + row);
  const [isEditing, { chosen }, markOf] = [state.editing !== "no", state, marker(scene)];

  // For each place, the move that a tap on it makes, and a winning move that ends there.
  const [made, winning] = [
    new Map<number | undefined, Legal>(),
    new Map<number | undefined, Legal>(),
  ];
  for (const move of isEditing || scene.isNimtabsTurn ? [] : (scene.legal ?? [])) {
    const [first, last] = endsOf(move, game);
    if (game.clears) made.set(first, move);
    else if (first === chosen || last === chosen) made.set(first === chosen ? last : first, move);
    for (const end of markOf(move).kind === "wins" && chosen === undefined ? [first, last] : []) {
      if (!winning.has(end)) winning.set(end, move);
    }
  }

  function Place(place: number): VNode {
    const name = isRow
      ? `pin ${place + 1}`
      : letter(Math.floor(place / columns)) + ((place % columns) + 1);
    const move = made.get(place);
    // Where every piece is a move, a cross on most of them would hide the board.
    const mark = markOf(
      game.clears && scene.marks === "outcome" ? winning.get(place) : (move ?? winning.get(place)),
    );
    const kinds = [
      pieces[place] ? "" : scene.last?.places.includes(place) ? "empty taken" : "empty",
      chosen === place ? "chosen" : chosen !== undefined && !move && pieces[place] ? "idle" : "",
      pieces[place] && game.name === "chomp" && place === 0 ? "poisoned" : "",
      pointed?.places.includes(place) ? "swept" : "",
      mark.kind,
    ];
    const idle = winning.has(place)
      ? "an end of a winning move"
      : pieces[place]
        ? "a piece"
        : "empty";
    return (
      <button
        key={place}
        type="button"
        class={`place ${kinds.join(" ")}`}
        data-place={name}
        tabIndex={place === Math.min(cursor, pieces.length - 1) ? 0 : -1}
        aria-label={`${name}: ${move ? `take ${move.name}${markOf(move).words}` : idle}`}
        aria-pressed={isEditing ? pieces[place] : chosen === place}
        onClick={() => act("press", place)}
        onFocus={(event) => {
          setCursor(place);
          if (event.currentTarget.matches(":focus-visible")) point(move);
        }}
        onPointerEnter={(event) => event.pointerType === "mouse" && point(move)}
        onPointerLeave={() => point(undefined)}
        onBlur={() => point(undefined)}
      >
        <span data-sign={mark.sign} />
        {isRow && <small aria-hidden="true">{place + 1}</small>}
      </button>
    );
  }

  function onKeyDown(event: KeyboardEvent): void {
    const steps: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -perLine,
      ArrowDown: perLine,
    };
    const [step, places] = [
      steps[event.key],
      [...(frame.current?.querySelectorAll("button") ?? [])],
    ];
    if (event.key === "Escape") act("letGo");
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    places[places.indexOf(event.target as HTMLButtonElement) + step]?.focus();
  }

  const label = (text: string | number): VNode => <span aria-hidden="true">{text}</span>;
  const line = (index: number): VNode[] =>
    pieces
      .slice(index * perLine, (index + 1) * perLine)
      .map((_, at) => Place(index * perLine + at));
  return (
    <div ref={frame}>
      <div
        class={`${isRow ? "pins" : "board"} ${scene.isNimtabsTurn ? "waiting" : ""}`}
        role="toolbar"
        aria-label={`The ${isRow ? "row" : "board"}. The arrow keys move, Enter chooses, and Escape lets go.`}
        style={{ "--rows": String(lines), "--columns": String(perLine) }}
        onKeyDown={onKeyDown}
      >
        {!isRow && [label(""), ...Array.from({ length: columns }, (_, at) => label(at + 1))]}
        {Array.from({ length: lines }, (_, index) => (
          <Fragment key={letter(index)}>
            {label(isRow ? (index > 0 ? "↪" : "") : letter(index))}
            {line(index)}
            {isRow && index < lines - 1 && (
              <span class="goes-on" aria-hidden="true">
                ↩
              </span>
            )}
          </Fragment>
        ))}
      </div>
    </div>
  );
}
