// Matches as rows, for the lobby and the history.

import { h } from "./dom.js";
import { stateBadge, when } from "./parts.js";

const nameOf = ({ name, seat }) => name || seat;

/** Who played: the winners first, if there are any. */
function participantsLine(participants = []) {
  const winners = participants.filter(({ score }) => score === 1);
  const others = participants.filter(({ score }) => score !== 1);
  if (!winners.length) return others.map(nameOf).join(" · ");
  const against = others.length ? ` against ${others.map(nameOf).join(", ")}` : "";
  return ["Won by ", h("strong", {}, winners.map(nameOf).join(" and ")), against];
}

export function matchList(matches, games) {
  const title = (kind) => games.find((game) => game.kind === kind)?.title ?? kind;
  const row = (match) =>
    h(
      "a.row",
      { href: `#/match/${match.id}`, "data-key": match.id },
      h("span.id", {}, `#${match.id}`),
      h("strong", {}, title(match.kind)),
      h(
        "span.headline",
        {},
        match.headline,
        h("small.muted", {}, participantsLine(match.participants)),
      ),
      stateBadge(match),
      when(match.started),
    );
  return h(
    "ul.matches.card",
    {},
    matches.map((match) => h("li", { "data-key": `row-${match.id}` }, row(match))),
  );
}
