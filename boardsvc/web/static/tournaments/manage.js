// The operator's controls of one tournament.

import { fill, h } from "../dom.js";
import { call, operate, operator } from "../net.js";
import { ask, choose, runPage } from "../page.js";
import { downloadLink, problemLine } from "../parts.js";
import { showUnlock } from "../unlock.js";
import { showCards } from "./cards.js";
import { field, form, nameInput, textInput } from "./forms.js";
import {
  merge,
  OPERATOR,
  PLAYERS,
  plainly,
  playerLink,
  points,
  poll,
  section,
  table,
  tournamentHeading,
  tournamentReader,
} from "./parts.js";
import { relaxedLine } from "./round.js";

const GAMES_SHOWN = 100;
const MOST_CHOICES = 6;
const NEW = Symbol("new");
const STATES = {
  waiting: "To play",
  playing: "Playing",
  played: "Played",
  forfeit: "Forfeit",
  corrected: "Corrected",
};

const button = (selector, text, about, onclick) =>
  h(selector, { onclick, "data-key": text, "aria-label": `${text} ${about}` }, text);

function playersTable({ standings, awaited, closed }, act) {
  const row = ({ player, name, withdrawn, points: total }) =>
    h(
      "tr",
      { "data-key": player },
      h("td", {}, playerLink(player, name)),
      h("td.number", {}, points(total)),
      h(
        "td.number",
        {},
        withdrawn && h("span.badge", {}, "Withdrawn"),
        awaited.includes(name) && h("span.badge.waiting", {}, "Not here"),
      ),
      h(
        "td.controls",
        {},
        !closed &&
          (withdrawn
            ? button("button", "Reinstate", name, () => act.reinstate(name))
            : button("button.danger", "Withdraw", name, () => act.withdraw(name))),
      ),
    );
  // In a fixed order, so that a result does not move a button from under the pointer.
  const rows = standings.toSorted((one, other) => one.player - other.player).map(row);
  return table(["Player", "Points", "", ""], rows);
}

function gameRow(game, { closed, standings }, act) {
  const about = `game ${game.game}`;
  const absent = (name) => (game.absent.includes(name) ? `${name} (absent)` : name);
  const state = closed && !game.scores ? "Not played" : STATES[game.state];
  const begun = game.state !== "waiting" || game.absent.length > 0;
  const staying = standings.filter(
    ({ name, withdrawn }) => !withdrawn && game.players.includes(name),
  );
  const mayReplay = !closed && begun && staying.length > 1;
  return h(
    "tr",
    { "data-key": game.game },
    h("td.number", {}, game.game),
    h("td.round", {}, game.round),
    h("td.players", {}, game.players.map(absent).join(" – ")),
    h("td.number", {}, game.scores?.map(points).join(" – ")),
    h("td.number", {}, game.match ? h("a", { href: `#/match/${game.match}` }, state) : state),
    h(
      "td.controls",
      {},
      !closed && !game.scores && button("button", "Forfeit", about, () => act.forfeit(game)),
      button("button", "Correct", about, () => act.correct(game)),
      mayReplay && button("button", "Replay", about, () => act.replay(game)),
    ),
  );
}

function gamesTable({ tournament, ofPlayer, inState }, act) {
  const filter = (label, name, any, options) =>
    h(
      "select",
      { "aria-label": label, onchange: ({ target }) => act.dispatch({ [name]: target.value }) },
      [["", any], ...options].map(([value, text]) =>
        h("option", { value, "data-key": value }, text),
      ),
    );
  const names = tournament.standings.map(({ name }) => name).sort(byName);
  const found = tournament.pairings.filter(
    ({ players, state }) =>
      (!ofPlayer || players.includes(ofPlayer)) && (!inState || state === inState),
  );
  const rows = found.slice(0, GAMES_SHOWN).map((game) => gameRow(game, tournament, act));
  const more = `The first ${GAMES_SHOWN} of ${found.length}. Choose a player or a state for the rest.`;
  return [
    h(
      "div.actions",
      {},
      filter(
        "Player",
        "ofPlayer",
        "Every player",
        names.map((name) => [name, name]),
      ),
      filter("State", "inState", "Any state", Object.entries(STATES)),
    ),
    table(["Game", "Round", "Players", "Result", "State", ""], rows),
    found.length > GAMES_SHOWN && h("p.muted", {}, more),
    !found.length && h("p.muted", {}, "No game fits."),
  ];
}

function latecomerForm({ state, format, round, rounds }, act) {
  if (state === "finished" || (format === "swiss" && round === rounds)) return null;
  return form(
    "form.fields",
    act.enter,
    field("A latecomer's name", nameInput()),
    field("Class", textInput("class", { placeholder: "optional" })),
    h("button", {}, "Add the latecomer"),
  );
}

function files({ id, seats }) {
  const link = (name, text) => downloadLink(`api/v1/tournaments/${id}/${name}`, text);
  return h(
    "div.actions",
    {},
    link("standings.csv", "Standings CSV"),
    link("games.csv", "Games CSV"),
    seats.length === 2 && link("report.trf", "TRF"),
  );
}

const byName = new Intl.Collator([], { numeric: true }).compare;

function draw(state, act) {
  const { tournament, games, problem, stale } = state;
  const paused = tournament.state === "paused";
  const controls = tournament.state !== "finished" && [
    h("button", { onclick: paused ? act.resume : act.pause }, paused ? "Resume" : "Pause"),
    h("button.danger", { onclick: act.finish }, "End tournament"),
  ];
  const projector = h("a.button.primary", { href: `#/tournaments/${tournament.id}` }, "Projector");
  return [
    tournamentHeading(tournament, games, controls, projector),
    (problem || stale) && h("div.stays", {}, problemLine(problem || stale)),
    paused && h("p.notice", {}, "No new game begins. Those that have begun are played out."),
    relaxedLine(tournament),
    h(
      "div.manage",
      {},
      section("Games", gamesTable(state, act)),
      h(
        "div.panel",
        {},
        section("Players", playersTable(tournament, act), latecomerForm(tournament, act)),
        section("Files", files(tournament)),
      ),
    ),
  ];
}

/** @returns {[string, number[]][]} The results that the operator can give a game. */
function results({ players }) {
  const scores = (score) => players.map(score);
  return [
    ...players.map((name) => [`${name} won`, scores((each) => Number(each === name))]),
    ["A draw", scores(() => 0.5)],
    ["Nobody scores", scores(() => 0)],
  ];
}

/** A mistyped name is not registered without a question. */
async function findOrRegister(fields, cards, signal) {
  const query = new URLSearchParams({ search: fields.name, class: fields.class });
  const { players } = await operate("GET", `${PLAYERS}?${query}`, undefined, { signal });
  const described = (each) => (each.class ? `${each.name}, of ${each.class}` : each.name);
  const choices = players.slice(0, MOST_CHOICES).map((each) => [described(each), each]);
  const question = players.length ? "Who has come?" : `${fields.name} is not registered.`;
  const chosen = await choose(question, [...choices, [`Register ${fields.name}`, NEW]], signal);
  if (chosen !== NEW) return chosen;
  const added = await operate("POST", PLAYERS, fields);
  await cards.add(added.players);
  return added.players[0];
}

export async function showManage(root, signal, id) {
  if (!operator.token) return showUnlock(root, signal, "Only the operator runs a tournament");
  const read = tournamentReader(id, signal);
  const [lobby, first] = await Promise.all([
    call("GET", "api/v1/lobby", undefined, { signal }),
    read(),
  ]);
  const refresh = async () => dispatch({ tournament: await read() });

  async function send(path, body, retry = true) {
    dispatch({ problem: "" });
    try {
      await operate("POST", `${OPERATOR}/tournaments/${id}/${path}`, body, { retry });
      await refresh();
    } catch (error) {
      dispatch({ problem: plainly(error) });
    }
  }

  const described = ({ game, players }) => `game ${game}, ${players.join(" – ")}`;
  const stopped = ({ state }) => (state === "playing" ? " The match that is on is stopped." : "");
  const act = {
    dispatch: (change) => dispatch(change),
    pause: () => send("pause"),
    resume: () => send("resume"),
    async finish() {
      const question = "End this tournament now? Games with no result are never played.";
      if (await ask(question, "End tournament", signal)) await send("finish");
    },
    async withdraw(player) {
      const question = `Withdraw ${player}? It forfeits its remaining games.`;
      if (await ask(question, "Withdraw", signal)) await send("withdraw", { player });
    },
    reinstate: (player) => send("reinstate", { player }),
    async enter(fields, form) {
      try {
        const player = await findOrRegister(fields, cards, signal);
        if (player) await send("enter", { id: player.id }, false);
        if (player && !page.state.problem) form.reset();
      } catch (error) {
        dispatch({ problem: plainly(error) });
      }
    },
    async forfeit(game) {
      const here = game.players.filter((name) => !game.absent.includes(name));
      const choices = here.map((name) => [`${name} forfeits`, name]);
      const player = await choose(
        `Who forfeits ${described(game)}?${stopped(game)}`,
        choices,
        signal,
      );
      if (player) await send(`games/${game.game}/forfeit`, { player });
    },
    async correct(game) {
      const question = `What is the result of ${described(game)}?${stopped(game)}`;
      const scores = await choose(question, results(game), signal);
      if (scores) await send(`games/${game.game}/result`, { scores });
    },
    async replay(game) {
      const question = `Play ${described(game)}, again?${stopped(game) || " Its result is dropped."}`;
      // A repeat could stop the new game.
      if (await ask(question, "Replay", signal))
        await send(`games/${game.game}/replay`, null, false);
    },
  };
  const [desk, cardsRoot] = [h("div.page"), h("div")];
  fill(root, desk, cardsRoot);
  const cards = showCards(cardsRoot, signal);
  const page = runPage(desk, signal, {
    initial: {
      tournament: first,
      games: lobby.games,
      ofPlayer: "",
      inState: "",
      problem: "",
      stale: "",
    },
    reduce: merge,
    draw: (state) => draw(state, act),
  });
  const { dispatch } = page;
  poll(signal, refresh, (stale) => dispatch({ stale }));
}
