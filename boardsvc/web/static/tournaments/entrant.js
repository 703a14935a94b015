// Who is at this browser, for a game's page that plays in a tournament.

import { playerKey } from "../credentials.js";
import { h } from "../dom.js";
import { listed, pageLanguage, translator } from "../language.js";
import { call, Refused, sentence } from "../net.js";
import { runPage } from "../page.js";
import { problemLine } from "../parts.js";
import { merge, poll } from "./parts.js";
import { TURKISH } from "./turkish.js";

/** These parts stand in the games' pages, which may be in Turkish. */
const t = translator(TURKISH);

/** What follows `#/play/KIND/` in the address of an entrant's page. */
export const IN_A_TOURNAMENT = "tournament";

export const entrantAddress = (kind) => `#/play/${kind}/${IN_A_TOURNAMENT}`;

export const entrantLink = (kind) =>
  h("a", { href: entrantAddress(kind), "data-key": "entrant" }, t("Play in a tournament"));

/**
 * @typedef {object} Entrant
 * @property {number} id
 * @property {string} name
 * @property {string} key Empty for a player who is known by its address.
 * @property {number | undefined} tournament One that may still give it a game of this kind.
 * @property {number | null} match The one that it has been given.
 * @property {string[]} opponents Those of its next game, if that is known.
 * @property {boolean} paused
 * @property {boolean} bye Whether it sits this round out.
 */

/** @returns {Promise<Entrant>} */
async function identify(key, { game, signal }) {
  const options = { signal, retry: true };
  const player = await call("POST", "api/v1/players/identify", { player_key: key }, options);
  const held = player.tournaments.find(({ kind }) => kind === game.kind);
  const { match, opponents = [], paused = false, bye = false } = held ?? {};
  const { id, name } = player;
  return { id, name, key, tournament: held?.id, match, opponents, paused, bye };
}

/** @param {{opponents: string[], paused: boolean, bye: boolean}} entrant One who is waiting. */
export function waitingText({ opponents, paused, bye }) {
  const next = opponents.length
    ? t("Next you play {opponents}.", { opponents: listed(opponents) })
    : t("The next round begins when this one has ended.");
  const resting = bye && !opponents.length && t("You sit this round out.");
  return [paused && t("The tournament is paused."), resting, next].filter(Boolean).join(" ");
}

/**
 * While `isWaiting()`, keep asking after the entrant. `on.news(entrant)` is told how it stands, and
 * `on.done()` is called if it has no game to come, as when its last opponent has withdrawn.
 */
export function watchEntrant({ key }, page, isWaiting, on) {
  async function look() {
    if (!isWaiting()) return;
    const entrant = await identify(key, page).catch((error) => {
      if (error instanceof Refused && error.status < 500) return null;
      throw error;
    });
    if (!isWaiting() || page.signal.aborted) return;
    if (entrant?.tournament) on.news?.(entrant);
    else on.done();
  }
  // Of a lost connection, the game's own page tells.
  poll(page.signal, look, () => {});
}

function draw({ key, checking, problem, notice }, onsubmit) {
  if (checking) return h("p.card.empty", {}, t("Looking for your game…"));
  const input = { type: "password", autocomplete: "off", value: key, "data-next": true };
  return h(
    "form.card.narrow",
    { onsubmit },
    h("h2", {}, t("In a tournament")),
    notice && h("p.notice", { role: "status" }, notice),
    h("label", {}, t("Your key, if you were given one"), h("input", input)),
    problemLine(problem),
    h(
      "div.actions",
      {},
      h("button.primary", {}, t("Go to my game")),
      h("a.button", { href: "#/tournaments" }, t("Standings")),
      h("a.button", { href: "#/me" }, t("My page")),
    ),
  );
}

/**
 * Ask for the player's key, and call `begin(entrant)` once it proves someone with a game to play.
 * A tab that has given one is not asked again `atOnce`, nor while that player's game is on.
 *
 * @param {(entrant: Entrant) => void} begin
 */
export function asEntrant(root, page, begin, { atOnce = false } = {}) {
  const found = new AbortController();
  const signal = AbortSignal.any([page.signal, found.signal]);
  const saved = playerKey.read();
  const fromOwnPage = location.hash.endsWith("?now");
  history.replaceState(null, "", entrantAddress(page.game.kind));

  async function check(key, wanted) {
    try {
      const entrant = await identify(key, { ...page, signal });
      playerKey.write(key);
      if (entrant.tournament && (wanted || entrant.match)) {
        found.abort();
        return begin(entrant);
      }
      const done = t("{name} has no game left to play in a tournament of {game}.", {
        name: entrant.name,
        game: page.game.title,
      });
      dispatch({ checking: false, problem: null, notice: entrant.tournament ? null : done });
    } catch (error) {
      const isWrongKey = error.status === 403 && pageLanguage() === "tr";
      const problem = isWrongKey ? t("No registered player has that key.") : sentence(error);
      dispatch({ checking: false, problem, notice: null });
    }
  }

  const onsubmit = (event) => {
    event.preventDefault();
    check(event.currentTarget.elements[0].value.trim(), true);
  };
  const { dispatch } = runPage(root, signal, {
    initial: { key: saved, checking: saved !== null, problem: null, notice: null },
    reduce: merge,
    draw: (state) => draw(state, onsubmit),
  });
  if (saved !== null) check(saved, atOnce || fromOwnPage);
}
