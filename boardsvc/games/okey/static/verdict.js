// How a game stands, in words.

import { listed } from "../console/language.js";
import { t } from "./turkish.js";

/** Bots all have one name, so they go by their seats. */
export const nameOf = (view, seat) =>
  (view?.players[seat - 1] === "person" && view.names?.[seat - 1]) || t("Player {seat}", { seat });

export function winnersOf(view, winners, me = null) {
  const names = listed(winners.map((seat) => (seat === me ? t("You") : nameOf(view, seat))));
  if (view && !view.scores) return t("{names} win the deal", { names });
  return t("{names} win the match", { names });
}

export function winOf(view, seat, points, me = null) {
  if (!seat) return t("The stock ran out: no winner");
  if (seat === me) return t("You win {points} points", { points });
  return t("{name} wins {points} points", { name: nameOf(view, seat), points });
}

const dealVerdict = (view, { type, seat, points }, me) =>
  type === "stopped" ? t("The game was stopped") : winOf(view, seat, points, me);

export function verdict(view, me = null) {
  const { ending, turn, players, winners } = view;
  if (winners?.length) return winnersOf(view, winners, me);
  if (ending) return dealVerdict(view, ending, me);
  const deal = view.deal ? `${t("Deal {deal}", view)}: ` : "";
  if (view.deal_ending) return deal + dealVerdict(view, view.deal_ending, me);
  if (turn) return deal + t("{name} to play", { name: nameOf(view, turn) });
  const count = players.filter(Boolean).length - (view.awaited?.length ?? 0);
  return t("{count} of 4 seats taken", { count });
}
