// Cards with the keys that have just been given out. The server cannot show a key again.

import { h, svg } from "../dom.js";
import { operate } from "../net.js";
import { askBeforeLeaving, runPage } from "../page.js";
import { count, merge, PLAYERS, section } from "./parts.js";

const A_REQUEST = 200;
const BEGUN = "The tournament has begun. ";
const UNPRINTED = "The keys that were made here are not shown again. Leave without printing them?";

const drawCard = ({ id, name, class: group, key, link, size, path }) =>
  h(
    "li.key-card",
    { "data-key": id },
    h(
      "div",
      {},
      h("h2", {}, name),
      h("p", {}, group),
      h("code", {}, key),
      link && h("a", { href: link }, link),
    ),
    path &&
      svg(
        "svg",
        { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": `QR code for ${name}` },
        svg("path", { d: path }),
      ),
  );

function draw({ cards, begun }, act) {
  if (!cards.length) return null;
  return section(
    "Cards",
    begun && h("p", {}, BEGUN, h("a", { href: begun }, "Go to it"), " once these are printed."),
    h(
      "div.heading",
      {},
      h("p.notice", {}, "Print these now. The server keeps no key that it could show again."),
      h(
        "div.actions",
        {},
        h("button.primary", { onclick: act.print }, `Print ${count(cards.length, "card")}`),
        h("button", { onclick: act.putAway }, "Put them away"),
      ),
    ),
    h("ul.key-cards", {}, cards.map(drawCard)),
  );
}

/** `add(players)` shows a card for each of them whose `key` is known. */
export function showCards(root, signal) {
  const act = {
    print: () => print(),
    putAway: () => page.dispatch({ cards: [], unprinted: false }),
  };
  const page = runPage(root, signal, {
    initial: { cards: [], unprinted: false, begun: null },
    reduce: merge,
    draw: (state) => draw(state, act),
  });
  root.classList.add("printed");
  addEventListener("afterprint", () => page.dispatch({ unprinted: false }), { signal });
  askBeforeLeaving(signal, () => {
    const { unprinted, begun } = page.state;
    return unprinted ? (begun ? BEGUN : "") + UNPRINTED : "";
  });

  function show(cards) {
    const all = new Map([...page.state.cards, ...cards].map((each) => [each.id, each]));
    page.dispatch({ cards: [...all.values()] });
  }

  async function add(players) {
    const keyed = players.filter(({ key }) => key);
    show(keyed); // so that no key is lost, even if its QR code is
    if (keyed.some(({ key_made }) => key_made)) page.dispatch({ unprinted: true });
    for (let first = 0; first < keyed.length; first += A_REQUEST) {
      const some = keyed.slice(first, first + A_REQUEST);
      const { cards } = await operate(
        "POST",
        `${PLAYERS}/cards`,
        { players: some },
        { retry: true },
      );
      show(cards.map((card, index) => ({ ...card, id: some[index].id })));
    }
  }

  function drop(isVoid) {
    const cards = page.state.cards.filter((each) => !isVoid(each));
    page.dispatch({ cards, unprinted: page.state.unprinted && cards.length > 0 });
  }

  const amend = (id, fields) =>
    show(page.state.cards.filter((each) => each.id === id).map((each) => ({ ...each, ...fields })));

  const reveal = () => root.scrollIntoView({ block: "start" });

  /** For an operator who stays to print them, although a tournament has begun at that address. */
  function noteStart(begun) {
    page.dispatch({ begun });
    reveal();
  }

  return { add, drop, amend, reveal, noteStart };
}
