/** The frame of every view: the tabs, and the choice of the game. */

import type { VNode } from "preact";
import type { Fault } from "../../module/error.js";
import type { Game } from "../../module/index.js";
import { CHOICES, written } from "../model/address.js";
import {
  BOARDS,
  FUNCTIONS,
  familyOf,
  OFFERS,
  OWN_FUNCTION,
  offerOf,
  rulesInWords,
  sizeOf,
  typedOf,
} from "../model/games.js";
import { hasView, MOST, rulesOf, shownLine, startOf } from "../model/state.js";
import { Contest } from "./contest.js";
import { Button, Field, Problem, type Props, Select, TakeAway, VERBATIM } from "./parts.js";
import { Play } from "./play.js";
import { Values } from "./values.js";

const VIEWS = {
  play: ["Play", Play],
  puzzles: ["Puzzles", Play],
  values: ["Values", Values],
  contest: ["Contest", Contest],
} as const;

/** The game is missing while its name is wrong. */
type Frame = Omit<Props, "game"> & { game: Game | undefined };

function Tabs({ state, engine, act }: Frame): VNode {
  return (
    <nav aria-label="Views">
      {CHOICES.view
        .filter((view) => hasView(state, engine, view))
        .map((view) => (
          <a
            key={view}
            id={`to-${view}`}
            href={written({ ...state, view })}
            aria-current={view === state.view ? "page" : undefined}
            onClick={(event) => {
              if (event.ctrlKey || event.metaKey || event.shiftKey) return;
              event.preventDefault();
              act("show", view);
            }}
          >
            {VIEWS[view][0]}
          </a>
        ))}
    </nav>
  );
}

/** The size of the board, or the length of the row. */
function Size({ state, game, act }: Frame): VNode | null {
  const family = familyOf(state.game);
  if (!game || family === "heap" || (state.view !== "play" && state.view !== "puzzles"))
    return null;
  const start = startOf(state, shownLine(state), game);
  const boards = (state.view === "play" && offerOf(state.game).boards) || BOARDS;
  const rows = Array.from({ length: MOST.pins }, (_, at) => `1x${at + 1}`);
  const sizes = [...new Set([...(family === "grid" ? boards : rows), sizeOf(start)])];
  const title = (size: string): string =>
    family === "grid" ? size.replace("x", " × ") : size.slice(2);
  return (
    <Select
      id="board"
      label={family === "grid" ? "Board" : "Pins"}
      value={sizeOf(start)}
      options={sizes.map((it) => [it, title(it)])}
      choose={(it) => act("setSize", it)}
    />
  );
}

function OwnFunction({ state, act }: Frame): VNode {
  const text = typedOf(state.game);
  return (
    <div class="fields">
      <label class="wide" id="function">
        {OWN_FUNCTION.asks}
        <textarea
          id="name"
          rows={2}
          value={text}
          {...VERBATIM}
          onInput={(event) => act("typeGame", event.currentTarget.value)}
        />
      </label>
      {state.view !== "play" && (
        <Select
          id="examples"
          label="Examples"
          value={FUNCTIONS.some(([, it]) => it === text) ? text : ""}
          options={[["", "Choose one…"], ...FUNCTIONS.map(([title, it]) => [it, title] as const)]}
          choose={(it) => it && act("chooseGame", `heap ${it}`)}
        />
      )}
    </div>
  );
}

function Choice(props: Frame & { fault: Fault | undefined }): VNode {
  const { state, game, act, fault } = props;
  const offer = offerOf(state.offer ?? state.game);
  return (
    <section id="choice" aria-label="The game">
      <div class="fields">
        <label class="wide">
          Game
          <select
            id="game"
            value={offer.game}
            onChange={(event) => act("chooseGame", event.currentTarget.value)}
          >
            {Object.entries(OFFERS).map(([label, offers]) => (
              <optgroup key={label} label={label}>
                {offers.map((it) => (
                  <option key={it.game} value={it.game}>
                    {it.title}
                  </option>
                ))}
              </optgroup>
            ))}
          </select>
        </label>
        {state.view !== "values" && (
          <Select
            id="rule"
            label="Last move"
            value={game?.rule ?? (state.rule || "normal")}
            options={[
              ["misere", "loses"],
              ["normal", "wins"],
            ]}
            choose={(it) => act("setRule", it)}
          />
        )}
        <Size {...props} />
      </div>
      {offer === OWN_FUNCTION ? (
        <OwnFunction {...props} />
      ) : (
        offer.asks && (
          <div class="fields">
            <Field
              id="name"
              wide
              label={offer.asks}
              value={typedOf(state.game)}
              type={(it) => act("typeGame", it)}
            />
          </div>
        )
      )}
      <Problem fault={fault} />
    </section>
  );
}

export function App(given: Omit<Props, "game">): VNode {
  const { state, engine, act } = given;
  const { value: game, fault } = engine.open(rulesOf(state));
  const [props, View] = [{ ...given, game }, VIEWS[state.view][1]];
  return (
    <>
      <header>
        <h1>nimtab</h1>
        <Tabs {...props} />
      </header>
      <main class={state.view}>
        <Choice {...props} fault={fault} />
        <Problem fault={state.notice}>
          <Button press={() => act("dismiss")}>Dismiss</Button>
        </Problem>
        {game && <p id="rules">{rulesInWords(state.game, game.name, game.rule)}</p>}
        {game && <View {...given} game={game} />}
      </main>
      <footer class="quiet">
        <TakeAway
          id="share"
          label="Copy a link to this"
          text={new URL(written(state), location.href).href}
        />
        <p>
          Everything is solved in your browser, and nothing is sent anywhere. The address holds your
          game, so you can share it.
        </p>
      </footer>
    </>
  );
}

/** All that shows if the solver cannot be had. Reloading keeps the address, and with it the game. */
export function Failed({ fault }: { fault: Fault }): VNode {
  return (
    <main>
      <h1>nimtab</h1>
      <Problem fault={fault}>
        <Button id="retry" press={() => location.reload()}>
          Try again
        </Button>
      </Problem>
    </main>
  );
}
