// How a game stands, in words.

const list = new Intl.ListFormat("en-GB");

/** Bots all have one name, so they go by their seats. */
export const nameOf = (view, seat) =>
  (view?.players[seat - 1] === "person" && view.names?.[seat - 1]) || `Player ${seat}`;

export function winnersOf(view, winners, me = null) {
  const names = winners.map((seat) => (seat === me ? "You" : nameOf(view, seat)));
  return `${list.format(names)} win the ${view?.scores || !view ? "match" : "deal"}`;
}

function dealVerdict(view, { type, seat, points }) {
  if (type === "won") return `${nameOf(view, seat)} wins ${points} points`;
  return type === "exhausted" ? "The stock ran out: no winner" : "The game was stopped";
}

export function verdict(view) {
  const { ending, turn, players, winners } = view;
  if (winners?.length) return winnersOf(view, winners);
  if (ending) return dealVerdict(view, ending);
  const deal = view.deal ? `Deal ${view.deal}: ` : "";
  if (view.deal_ending) return deal + dealVerdict(view, view.deal_ending);
  if (turn) return `${deal}${nameOf(view, turn)} to play`;
  return `${players.filter(Boolean).length} of 4 seats taken`;
}
