// Matches as rows, for the lobby and the history.

import { h } from "./dom.js";
import { t } from "./language.js";
import { headlineOf, participantsLine, stateBadge, when } from "./parts.js";

export function matchList(matches, games) {
  const title = (kind) => games.find((game) => game.kind === kind)?.title ?? kind;
  const row = (match) =>
    h(
      "a.row",
      { href: `#/match/${match.id}`, "data-key": match.id },
      h("span.id", {}, `#${match.id}`),
      h("strong", {}, t(title(match.kind))),
      h(
        "span.headline",
        {},
        headlineOf(match),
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
