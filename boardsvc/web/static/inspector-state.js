// What the inspector page knows, and how each message changes it. Nothing here touches the page.

const NOTES_SHOWN = 500;
export const MAX_HELD = 5000;
// As on the server: this many refusals of each code outlast ordinary traffic.
const EXCERPTS_PER_CODE = 16;
const NOTES_PER_EXCERPT = 12;

const NO_PANE = { client: null, notes: [], held: null, spare: 0, problem: "" };

export const initialState = (chosen) => ({
  since: null,
  clients: [],
  total: 0,
  search: "",
  withConsoles: false,
  bans: [],
  onlyRefusals: false,
  chosen,
  ...NO_PANE,
});

/** The newest refusals and warnings of each code, each after the `length - 1` notes before it. */
export function excerpts(notes, length = NOTES_PER_EXCERPT) {
  const counts = new Map();
  let from = Number.POSITIVE_INFINITY;
  const kept = notes.toReversed().filter(({ code, number }) => {
    if (code) counts.set(code, (counts.get(code) ?? 0) + 1);
    if (code && counts.get(code) <= EXCERPTS_PER_CODE) from = number - length + 1;
    return number >= from;
  });
  return kept.reverse();
}

function trim(notes, limit) {
  if (notes.length <= limit) return notes;
  const recent = notes.slice(-limit);
  return [...excerpts(notes).filter(({ number }) => number < recent[0].number), ...recent];
}

function addNotes(state, arrived) {
  const last = (state.held?.at(-1) ?? state.notes.at(-1))?.number ?? -1;
  const fresh = arrived.filter(({ number }) => number > last); // a feed starts over on reconnecting
  if (state.held) return { ...state, held: trim([...state.held, ...fresh], MAX_HELD) };
  // What a hold has let in stays for `spare` more notes, and then leaves a little at a time.
  const spare = Math.max(0, state.spare - fresh.length);
  const limit = Math.max(NOTES_SHOWN, state.notes.length + (spare ? fresh.length : -fresh.length));
  return { ...state, spare, notes: trim([...state.notes, ...fresh], limit) };
}

function listClients(state, { since, clients, total }) {
  // A server that has restarted gives the old ids to other clients.
  const restarted = state.since !== null && state.since !== since;
  const kept = restarted ? { ...state, ...NO_PANE, chosen: null } : state;
  return { ...kept, since, clients, total, chosen: kept.chosen ?? clients[0]?.id ?? null };
}

export function reduce(state, message) {
  switch (message.type) {
    case "clients":
      return listClients(state, message);
    case "searched":
      return { ...state, search: message.search };
    case "with-consoles":
      return { ...state, withConsoles: message.on };
    case "bans":
      return { ...state, bans: message.bans };
    case "chose":
      return message.id === state.chosen ? state : { ...state, ...NO_PANE, chosen: message.id };
    case "news": {
      const [client] = message.clients;
      if (client?.id !== state.chosen) return state;
      const same = client.started === state.client?.started;
      return addNotes({ ...state, ...(!same && NO_PANE), client }, message.notes);
    }
    case "held":
      if (message.on) return { ...state, held: [] };
      return {
        ...state,
        held: null,
        spare: NOTES_SHOWN,
        notes: [...state.notes, ...(state.held ?? [])],
      };
    case "only-refusals":
      return { ...state, onlyRefusals: message.on };
    case "failed":
      return message.problem === state.problem ? state : { ...state, problem: message.problem };
    default:
      return state;
  }
}
