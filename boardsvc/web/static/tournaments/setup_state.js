// What the page that sets a tournament up knows. Nothing here touches the page.

/**
 * @typedef {object} Draft What outlasts a reload.
 * @property {number[]} entered The ids of the players who will play.
 * @property {Record<string, string>} terms
 */

/** @type {Draft} */
export const EMPTY_DRAFT = {
  entered: [],
  terms: { title: "", kind: "einstein", format: "round-robin", rounds: "3", games: "2" },
};

export const isKnown = ({ bot, address, has_key }) => Boolean(bot || address || has_key);

export const entrants = ({ players, entered }) => players.filter(({ id }) => entered.includes(id));

export const chosenKind = ({ terms, kinds }) =>
  kinds.includes(terms.kind) ? terms.kind : kinds[0];

/** The clients by address, in the order in which they came. */
export const machines = ({ clients }) => [
  ...Map.groupBy(clients.toReversed(), ({ address }) => address),
];

export function reduce(state, message) {
  switch (message.type) {
    case "read":
      return { ...state, players: message.players, clients: message.clients };
    case "stale":
      return message.stale === state.stale ? state : { ...state, stale: message.stale };
    case "searched":
      return { ...state, search: message.search };
    case "terms":
      return { ...state, terms: { ...state.terms, ...message.terms } };
    case "entered": {
      const others = state.entered.filter((id) => !message.ids.includes(id));
      return { ...state, entered: message.on ? [...others, ...message.ids] : others };
    }
    case "sending":
      return { ...state, busy: true, said: null };
    case "answered":
      return { ...state, busy: false, said: message.said };
    default:
      return state;
  }
}
