// Following one match, and never another that has come to have its id.

import { t } from "./language.js";
import { follow, sentence } from "./net.js";

/**
 * Call `on.state(match)` at each change until the match is over, or `on.gone(sentence)` once.
 *
 * A server that comes back with another data folder gives out the same ids again. So a match is
 * known by its kind and its start as well.
 *
 * @param {{id: number, kind: string, started?: string}} known
 */
export function followMatch({ id, kind, started }, on, signal) {
  const over = new AbortController();
  const gone = ({ status = 404, error = "" } = {}) => {
    over.abort();
    on.gone(status === 404 ? t("The server no longer has this match.") : sentence(error));
  };
  const state = (match) => {
    started ??= match.started;
    if (match.kind !== kind || match.started !== started) return gone();
    if (match.state === "finished") over.abort();
    on.state(match);
  };
  const until = AbortSignal.any([signal, over.signal]);
  follow(`api/v1/matches/${id}`, { open: on.open, state, refusal: gone }, { signal: until });
}
