// The registered players as the operator sees them, by class and a page at a time.

import { capital, h } from "../dom.js";
import { operate } from "../net.js";
import { select } from "./forms.js";
import { FIRST_PAGE, nameSearch, queryText } from "./paging.js";
import { PLAYERS } from "./parts.js";

export const isKnown = ({ bot, address, has_key }) => Boolean(bot || address || has_key);

export function knownBy({ bot, address, has_key }) {
  if (bot) return `${capital(bot)} bot`;
  if (!address && !has_key) return h("span.notice", {}, "Needs a key");
  return [address && h("code", {}, address), address && has_key && ", or ", has_key && "its key"];
}

/** The part of a page's state that holds them. */
export async function readRoll(signal, query = FIRST_PAGE) {
  const path = `${PLAYERS}?${queryText(query)}`;
  return { query, ...(await operate("GET", path, undefined, { signal })) };
}

/** Change a page's query, if that is wanted, and read its players again. */
export async function askRoll(page, signal, change) {
  if (change) page.dispatch({ query: { ...page.state.query, offset: 0, ...change } });
  const roll = await readRoll(signal, page.state.query);
  if (roll.query === page.state.query) page.dispatch(roll);
}

export function rollFilters({ classes, query }, ask) {
  const options = classes.map(({ name, players }) => [name, `${name} (${players})`]);
  const onchange = ({ target }) => ask({ class: target.value });
  return h(
    "div.actions",
    {},
    options.length > 0 &&
      select({ "aria-label": "Show a class", onchange }, query.class, [
        ["", "Every class"],
        ...options,
      ]),
    nameSearch(ask),
  );
}
