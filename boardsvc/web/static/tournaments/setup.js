// Setting a tournament up: the requests behind the page.

import { call, operate, operator, Unreachable, upload } from "../net.js";
import { ask, remembered, runPage } from "../page.js";
import { showUnlock } from "../unlock.js";
import { drawSetup } from "./draw_setup.js";
import { count, OPERATOR, plainly, poll } from "./parts.js";
import { chosenKind, EMPTY_DRAFT, entrants, reduce } from "./setup_state.js";

const PLAYERS = `${OPERATOR}/players`;
const MAY_HAVE_BEGUN =
  "The connection was lost. See under Tournaments whether it has begun, before you start again.";

const draft = remembered("tournament-draft", EMPTY_DRAFT, sessionStorage);

export async function showSetup(root, signal) {
  if (!operator.token) return showUnlock(root, signal, "Only the operator sets up a tournament");
  const get = (path) => call("GET", `api/v1/${path}`, undefined, { signal });
  const [{ games }, { kinds }] = await Promise.all([get("lobby"), get("tournaments")]);
  if (!kinds.length) throw new Error("No game that this server serves can hold a tournament.");
  const read = async () => {
    const paths = [PLAYERS, `${OPERATOR}/clients?present=true&kind=${kinds}`];
    const asked = paths.map((path) => operate("GET", path, undefined, { signal }));
    const [{ players }, { clients }] = await Promise.all(asked);
    return { players, clients };
  };
  const refresh = async () => dispatch({ type: "read", ...(await read()) });

  /** `work` gives a sentence, which is shown at `place`, as is its failure. */
  async function attempt(place, work) {
    dispatch({ type: "sending" });
    const said = await work().then(
      (text) => ({ text }),
      (error) => ({ problem: plainly(error) }),
    );
    dispatch({ type: "answered", said: { place, ...said } });
  }

  /** Whoever has just been registered is meant to play. */
  const enter = (place, send, form) =>
    attempt(place, async () => {
      const { players } = await send();
      form?.reset();
      await refresh();
      dispatch({ type: "entered", ids: players.map(({ id }) => id), on: true });
      return `Registered ${players.length === 1 ? players[0].name : count(players.length, "player")}.`;
    });
  const add = (fields) => () => operate("POST", PLAYERS, fields, { retry: true });
  const addList = (file) => () => upload(`${PLAYERS}/csv`, file);

  async function start() {
    const { terms } = page.state;
    const body = {
      ...terms,
      kind: chosenKind(page.state),
      rounds: terms.format === "swiss" ? Number(terms.rounds) : 0,
      games: Number(terms.games),
      players: entrants(page.state).map(({ name }) => name),
    };
    const { id } = await operate("POST", `${OPERATOR}/tournaments`, body).catch((error) => {
      throw error instanceof Unreachable && error.sent ? new Error(MAY_HAVE_BEGUN) : error;
    });
    if (!signal.aborted) location.hash = `#/tournaments/${id}`;
    return "It has begun.";
  }

  const act = {
    dispatch: (message) => dispatch(message),
    add: (fields, form) => enter("player", add(fields), form),
    name: (name, address) => enter("client", add({ name, address })),
    paste: ({ list }, form) => enter("list", addList(new Blob([list])), form),
    async upload(input) {
      if (input.files.length) await enter("list", addList(input.files[0]));
      input.value = ""; // so that the same file can be chosen again, once it is corrected
    },
    async forget({ id, name }) {
      const question = `Forget the address and the key of ${name}? Its games and ratings stay.`;
      if (!(await ask(question, "Forget", signal))) return;
      await attempt("register", async () => {
        await operate("POST", `${PLAYERS}/${id}/forget`, undefined, { retry: true });
        await refresh();
        return `No client is known as ${name} now.`;
      });
    },
    start: () => page.state.busy || attempt("start", start),
  };
  const initial = {
    ...draft.read(),
    ...(await read()),
    games,
    kinds,
    search: "",
    busy: false,
    said: null,
    stale: "",
  };
  const page = runPage(root, signal, {
    initial,
    reduce,
    draw: (state) => drawSetup(state, act),
    changed: ({ entered, terms }) => draft.write({ entered, terms }),
  });
  const { dispatch } = page;
  document.title = "Set up a tournament · boardsvc";
  poll(signal, refresh, (stale) => dispatch({ type: "stale", stale }));
}
