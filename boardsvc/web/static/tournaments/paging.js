// A long list of players, which the server searches, and sends a page at a time.

import { h } from "../dom.js";

/** A page holds as many as a tournament does, so that a class is ticked at once. */
export const FIRST_PAGE = { search: "", class: "", offset: 0, limit: 128 };

export const queryText = (query) => String(new URLSearchParams(query));

/** `ask(change)` changes the query, and goes back to its first page unless it says otherwise. */
export const nameSearch = (ask) =>
  h("input", {
    type: "search",
    placeholder: "Find a player",
    "aria-label": "Find a player",
    oninput: ({ target }) => ask({ search: target.value }),
  });

export function pager({ offset, limit }, total, ask) {
  if (total <= limit && offset === 0) return null;
  function turn(text, to, disabled) {
    const onclick = ({ target }) => {
      target.closest(".actions").parentElement.scrollIntoView({ block: "start" });
      ask({ offset: to });
    };
    return h("button", { onclick, disabled, "data-key": text }, text);
  }
  return h(
    "div.actions",
    {},
    turn("Previous", Math.max(0, offset - limit), offset === 0),
    turn("Next", offset + limit, offset + limit >= total),
    h("span.muted", {}, `${offset + 1} to ${Math.min(total, offset + limit)} of ${total}`),
  );
}
