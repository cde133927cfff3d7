/** The views Play and Puzzles: a position, its marks, and an opponent. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { CHOICES, nextSeats, type Seats } from "../model/address.js";
import { familyOf, heapsOf } from "../model/games.js";
import type { Legal } from "../model/questions.js";
import { askedMarks, offeredMarks, type Scene, sceneOf } from "../model/scene.js";
import { isNimtabs } from "../model/state.js";
import { counted, grouped } from "../model/words.js";
import { Board } from "./board.js";
import { Heaps, MOST_HEAPS } from "./heaps.js";
import { Chip, legend, marker } from "./marks.js";
import { Button, Field, Problem, type Props, Select, VERBATIM, Work } from "./parts.js";

/** A longer list of moves would be slow to draw. */
const MOST_LISTED = 200;

type Shown = Props & { scene: Scene };

function player(seats: Seats, at: number): string {
  if (seats === "friends") return `Player ${(at % 2) + 1}`;
  return isNimtabs(seats, at) ? "nimtab" : "You";
}

const wins = (winner: string): string => (winner === "You" ? "You win" : `${winner} wins`);

/** What the solver has said of the position. A puzzle counts only the person's own turns. */
function prospect({ state, scene: { verdict, marks, seats, line } }: Shown): string {
  if (!verdict) return "";
  const winner = player(seats, line.at + (verdict.outcome === "winning" ? 0 : 1));
  if (state.view === "puzzles") {
    if (winner !== "You")
      return line.at === 0
        ? "No move wins here: draw a new puzzle."
        : "The win is gone: go back, and try another move.";
    if (verdict.outcome === "losing") return "That keeps the win.";
    return verdict.number === null
      ? "Find the win."
      : `Win in ${counted(Math.ceil(Number(verdict.number) / 2), "turn")}.`;
  }
  const length = marks === "distance" ? ` in ${counted(Number(verdict.number), "move")}` : "";
  const value =
    marks === "value" && verdict.number !== null
      ? ` The Grundy value is\u00a0${grouped(verdict.number)}.`
      : "";
  return `${wins(winner)}${length} with best play.${value}`;
}

function Status(props: Shown): VNode {
  const { state, game, scene } = props;
  const { seats, line } = scene;
  const mover = player(seats, line.at);
  let head =
    mover === "You"
      ? "Your move"
      : mover === "nimtab" && !scene.fault
        ? "nimtab is thinking…"
        : `${mover} to move`;
  if (scene.isOver) head = `${wins(player(seats, line.at + (game.rule === "misere" ? 0 : 1)))}!`;
  if (state.editing !== "no") head = "Set up the position";
  if (scene.position === undefined)
    head = scene.fault
      ? "Nothing to show"
      : state.view === "puzzles"
        ? "Drawing a puzzle…"
        : "Making the moves…";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a long text.
    <div id="status" role="status" tabIndex={0}>
      <strong>{head}</strong>{" "}
      {scene.last && `${player(seats, line.at - 1)} played ${scene.last.name}. `}
      {scene.isOver ? "No move is left." : prospect(props)}
    </div>
  );
}

function howToMove({ state, game, scene }: Shown): string {
  const family = familyOf(state.game);
  const piece = family === "grid" ? "piece" : "pin";
  if (state.editing !== "no") return `Tap a place to put a ${piece} on or take it off.`;
  if (scene.isOver || scene.position === undefined) return "";
  if (family === "heap")
    return `Tap what to leave of a heap${scene.complete ? "" : ", or type any other move"}.`;
  if (game.clears) return "Tap the piece that you take.";
  const hasSingles = scene.legal?.some((move) => move.places.length === 1);
  if (state.chosen !== undefined)
    return `Now tap the other end${hasSingles ? `, or the same ${piece} again` : ""}.`;
  return `Tap the two ends of what you take${hasSingles ? `, or one ${piece} twice` : ""}.`;
}

function TypedMove({ state, scene, act }: Shown): VNode | null {
  const hasMore = !scene.complete || heapsOf(scene.position ?? "").length > MOST_HEAPS;
  if (familyOf(state.game) !== "heap" || !hasMore) return null;
  return (
    <form
      class="fields"
      onSubmit={(event) => {
        event.preventDefault();
        act("playTyped");
      }}
    >
      <Field
        id="move"
        wide
        label="Any move"
        placeholder={scene.legal?.[0]?.name}
        value={state.typedMove}
        type={(it) => act("typeMove", it)}
      />
      <button type="submit">Move</button>
    </form>
  );
}

function Controls({ state, scene: { line, seats }, act }: Shown): VNode {
  return (
    <div class="buttons" id="playing">
      <Button id="back" isOff={line.at <= (isNimtabs(seats, 0) ? 1 : 0)} press={() => act("back")}>
        Back
      </Button>
      <Button
        id="forward"
        isOff={line.at === line.moves.length}
        press={() => act("goTo", line.at + 1)}
      >
        Forward
      </Button>
      {state.chosen !== undefined ? (
        <Button id="let-go" press={() => act("letGo")}>
          Let go
        </Button>
      ) : state.editing !== "no" ? (
        <Button id="done" main press={() => act("toggleEditing")}>
          Done
        </Button>
      ) : (
        state.view === "play" && (
          <Button id="restart" press={() => act("restart")}>
            Restart
          </Button>
        )
      )}
      {state.view === "puzzles" && state.chosen === undefined && (
        <Button id="new-puzzle" main press={() => act("newPuzzle")}>
          New puzzle
        </Button>
      )}
    </div>
  );
}

function Match({ state, game, scene, act }: Shown): VNode {
  const titles = { none: "None", outcome: "Who wins", distance: "Distance", value: "Grundy value" };
  return (
    <section class="card" aria-labelledby="match-title">
      <h2 id="match-title">Play</h2>
      <div class="fields">
        <Select
          id="opponent"
          label="Opponent"
          value={state.opponent}
          options={CHOICES.opponent.map((it) => [
            it,
            it === "friend" ? "A friend" : `nimtab, ${it}`,
          ])}
          choose={(opponent) => act("setPlayers", { opponent })}
        />
        {state.opponent !== "friend" && (
          <Select
            id="first"
            label="First move"
            value={state.first}
            options={[
              ["you", "Yours"],
              ["nimtab", "nimtab’s"],
            ]}
            choose={(first) => act("setPlayers", { first })}
          />
        )}
        <Select
          id="marks"
          label="Marks"
          value={askedMarks(state, game) ?? "none"}
          options={[...offeredMarks(state, game), "none" as const].map((it) => [it, titles[it]])}
          choose={(marks) => act("set", { marks })}
        />
      </div>
      {state.seats !== nextSeats(state) && (
        <div class="buttons" id="pending">
          <p class="quiet">
            This game keeps its players. The next one gets those that you have chosen.
          </p>
          {!scene.isOver && (
            <Button id="start-here" press={() => act("startHere")}>
              Start it from here
            </Button>
          )}
        </div>
      )}
      <form
        class="fields"
        onSubmit={(event) => {
          event.preventDefault();
          act("usePosition");
        }}
      >
        <label class="whole">
          Position{familyOf(state.game) === "grid" && ", or a size like 4x7"}
          {state.typedPosition !== undefined && " (not used yet)"}
          <textarea
            id="position"
            rows={1}
            value={state.typedPosition ?? scene.position ?? ""}
            {...VERBATIM}
            onInput={(event) => act("typePosition", event.currentTarget.value)}
            onKeyDown={(event) => {
              // A pasted board may have a row on each line, but Enter alone still sends the form.
              if (event.key !== "Enter" || event.shiftKey) return;
              event.preventDefault();
              act("usePosition");
            }}
          />
        </label>
        <button type="submit">Use this position</button>
        {familyOf(state.game) !== "heap" && (
          <Button id="edit" isOn={state.editing !== "no"} press={() => act("toggleEditing")}>
            Edit pieces
          </Button>
        )}
      </form>
      <Problem fault={state.positionFault} />
    </section>
  );
}

function Puzzle({ state, act }: Shown): VNode {
  return (
    <section class="card" aria-labelledby="puzzle-title">
      <h2 id="puzzle-title">Puzzles</h2>
      <p>Just one first move wins. Find it, and then finish the game against perfect play.</p>
      <div class="fields">
        <Select
          id="level"
          label="Win in"
          value={state.level}
          options={[...CHOICES.level].sort().map((it) => [it, `${it} turns`])}
          choose={(it) => act("setLevel", it)}
        />
        <Button id="reveal" isOn={state.isRevealed} press={() => act("toggleRevealed")}>
          Show marks
        </Button>
        <Button id="restart" press={() => act("restart")}>
          Restart
        </Button>
      </div>
    </section>
  );
}

function Options({
  state,
  scene,
  act,
  point,
}: Shown & { point: (move: Legal | undefined) => void }): VNode | null {
  // The losing moves are many, and are drawn only when they are shown.
  const [isOpen, setOpen] = useState(false);
  const { verdict, marks } = scene;
  if (!verdict || !marks || scene.isNimtabsTurn || familyOf(state.game) === "heap") return null;
  const markOf = marker(scene);
  const [winning = [], losing = []] = [true, false].map((it) =>
    verdict.moves.filter((move) => move.wins === it),
  );
  const title = (moves: Legal[], noun: string): string =>
    counted(moves.length, noun) +
    (moves.length > MOST_LISTED ? `, of which the first ${MOST_LISTED}` : "");
  const list = (moves: Legal[]): VNode => (
    <ul class="chips">
      {moves.slice(0, MOST_LISTED).map((move) => (
        <Chip
          key={move.name}
          move={move}
          label={move.name}
          mark={markOf(move)}
          act={act}
          isOff={state.editing !== "no"}
          point={point}
        />
      ))}
    </ul>
  );
  return (
    <section class="card" id="options" aria-labelledby="options-title">
      <h2 id="options-title">Every move</h2>
      <h3>{title(winning, "winning move")}</h3>
      {list(winning)}
      <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{title(losing, "losing move")}</summary>
        {isOpen && list(losing)}
      </details>
      <p class="quiet">{legend(marks)}</p>
    </section>
  );
}

function Record({ scene: { line, seats }, act }: Shown): VNode | null {
  if (line.moves.length === 0) return null;
  const steps = line.moves.map((move, at) => ({ move, at })).slice(-MOST_LISTED);
  return (
    <section class="card" id="record" aria-labelledby="record-title">
      <h2 id="record-title">The game so far</h2>
      <ol class="chips">
        {steps.map(({ move, at }) => (
          <li key={at}>
            <button
              type="button"
              aria-current={at + 1 === line.at ? "step" : undefined}
              onClick={() => act("goTo", at + 1)}
            >
              <small>
                {at + 1}. {player(seats, at)}
              </small>
              {move}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function Play(given: Props): VNode {
  const { state, engine, game, act } = given;
  const scene = sceneOf(state, engine, game);
  const props = { ...given, scene };
  // A move is ringed only in the position in which it was pointed at.
  const [pointer, setPointer] = useState<{
    move: Legal | undefined;
    position: string | undefined;
  }>();
  const point = (move: Legal | undefined): void =>
    setPointer(move && { move, position: scene.position });
  const pointed = pointer?.position === scene.position ? pointer?.move : undefined;
  const isHeaps = familyOf(state.game) === "heap";
  return (
    <div id="play" class="two">
      <section class="card" id="game-card" aria-label="The position">
        <Status {...props} />
        <p id="how" class="quiet">
          {howToMove(props)}
        </p>
        <div id="table" data-position={scene.position}>
          {scene.position !== undefined &&
            (isHeaps ? <Heaps {...props} /> : <Board {...props} pointed={pointed} point={point} />)}
        </div>
        <TypedMove {...props} />
        <Controls {...props} />
        <Problem fault={scene.fault} act={act}>
          {scene.isNimtabsTurn && scene.legal && (
            <Button id="guess" press={() => act("guess")}>
              Let nimtab move at random
            </Button>
          )}
        </Problem>
        <Work {...props} />
        {isHeaps && (
          <p class="quiet">
            Heaps are numbered afresh after each move. {legend(askedMarks(state, game))}
          </p>
        )}
      </section>
      <div class="side">
        {state.view === "play" ? <Match {...props} /> : <Puzzle {...props} />}
        <Options {...props} point={point} />
        <Record {...props} />
      </div>
    </div>
  );
}
