// Setting a tournament up: the requests behind the page.

import { fill, h, patch } from "../dom.js";
import { call, operate, operator, Unreachable } from "../net.js";
import { remembered, runPage } from "../page.js";
import { showUnlock } from "../unlock.js";
import { showCards } from "./cards.js";
import { showClassList } from "./class_list.js";
import { drawStep, drawSteps } from "./draw_setup.js";
import { attempt } from "./forms.js";
import { showClients, showOnePlayer } from "./one_player.js";
import { FIRST_PAGE, queryText } from "./paging.js";
import { merge, OPERATOR, PLAYERS, plainly } from "./parts.js";
import { askRoll, readRoll } from "./roll.js";

const MAY_HAVE_BEGUN =
  "The connection was lost. See under Tournaments whether it has begun, before you start again.";
const EVERYONE = 10_000;
const NEW_TERMS = { title: "", kind: "einstein", format: "round-robin", rounds: "3", games: "2" };

/** It outlasts a reload, until the tournament begins. It holds no names, which may be erased. */
const draft = remembered("tournament-setup", null, sessionStorage);

/** Without their keys, and in the order of registration, which is that of seeding. */
function withEntrants(entrants, players, entered) {
  const all = new Map(entrants.map((each) => [each.id, each]));
  for (const { key, ...player } of players) {
    if (entered) all.set(player.id, player);
    else all.delete(player.id);
  }
  return [...all.values()].sort((one, other) => one.id - other.id);
}

const askedTerms = ({ kind, format, rounds, games }) => ({
  kind,
  format,
  games: Number(games),
  rounds: format === "swiss" ? Number(rounds) : 0,
});

async function resumed(signal, kinds) {
  const { ids = [], terms = NEW_TERMS, step = 0 } = draft.read() ?? {};
  const { players = [] } = ids.length
    ? await readRoll(signal, { ...FIRST_PAGE, limit: EVERYONE })
    : {};
  const entrants = players.filter(({ id }) => ids.includes(id));
  const kind = kinds.includes(terms.kind) ? terms.kind : kinds[0];
  return { entrants, terms: { ...terms, kind }, step: entrants.length > 1 ? step : 0 };
}

export async function showSetup(root, signal) {
  if (!operator.token) return showUnlock(root, signal, "Only the operator sets up a tournament");
  const get = (path) => call("GET", `api/v1/${path}`, undefined, { signal });
  const [{ games }, { kinds }, roll] = await Promise.all([
    get("lobby"),
    get("tournaments"),
    readRoll(signal),
  ]);
  if (!kinds.length) throw new Error("No game that this server serves can hold a tournament.");
  const first = { ...roll, ...(await resumed(signal, kinds)), games, kinds };
  const [top, step, list, one, clients, cardsRoot] = [
    "header.heading",
    ...Array(5).fill("div"),
  ].map((each) => h(each));
  const beside = [h("div.panel", {}, list, one), clients];
  fill(root, top, h("div.setup", {}, beside[0], step, beside[1]), cardsRoot);
  document.title = "Set up a tournament · boardsvc";
  const cards = showCards(cardsRoot, signal);

  /** Whoever has just been registered is meant to play. */
  async function registered(players) {
    act.tick(players, true);
    await Promise.all([askRoll(page, signal), cards.add(players)]);
  }

  async function measure() {
    const { terms, entrants } = page.state;
    const query = queryText({ ...askedTerms(terms), entrants: entrants.length });
    const size = await operate("GET", `${OPERATOR}/tournaments/size?${query}`, undefined, {
      signal,
    }).catch((error) => ({ problem: plainly(error) }));
    if (terms === page.state.terms) page.dispatch({ size });
  }

  async function start() {
    const { terms, entrants } = page.state;
    const players = entrants.map(({ id }) => ({ id }));
    const body = { ...askedTerms(terms), title: terms.title, players };
    const { id } = await operate("POST", `${OPERATOR}/tournaments`, body, { patience: 120 }).catch(
      (error) => {
        throw error instanceof Unreachable && error.sent ? new Error(MAY_HAVE_BEGUN) : error;
      },
    );
    page.dispatch({ entrants: [], step: 0, terms: { ...terms, title: "" } });
    if (signal.aborted) return;
    cards.noteStart(`#/tournaments/${id}`);
    location.hash = `#/tournaments/${id}`;
  }

  const act = {
    ask: (change) => askRoll(page, signal, change),
    goTo: (step) => page.dispatch({ step, said: null, size: null }),
    tick: (players, on) =>
      page.dispatch({ entrants: withEntrants(page.state.entrants, players, on) }),
    terms: (change) => page.dispatch({ terms: { ...page.state.terms, ...change }, said: null }),
    makeKeys: (players) =>
      attempt(page, async () => {
        const body = { players: players.map(({ id }) => id) };
        await registered((await operate("POST", `${PLAYERS}/keys`, body)).players);
      }),
    start: () => attempt(page, start),
  };

  function changed(state, before) {
    const { entrants, terms, step } = state;
    draft.write({ ids: entrants.map(({ id }) => id), terms, step });
    patch(top, drawSteps(state, act));
    for (const [index, panel] of beside.entries()) panel.hidden = index !== step;
    tellClients(entrants);
    if (before && before.step !== step) scrollTo(0, 0);
    if (step === 2 && (before?.step !== step || before.terms !== terms)) measure();
  }

  const page = runPage(step, signal, {
    initial: { ...first, size: null, busy: false, said: null },
    reduce: merge,
    draw: (state) => drawStep(state, act),
    changed,
  });
  showClassList(list, signal, registered);
  showOnePlayer(one, signal, registered);
  const tellClients = showClients(clients, signal, { games, kinds }, registered);
  changed(page.state);
}
