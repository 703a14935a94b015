// The steps of setting a tournament up.

import { h } from "../dom.js";
import { listed } from "../language.js";
import { answer, checkbox, field, form, MAX_NAME, select } from "./forms.js";
import { pager } from "./paging.js";
import { count, gameTitle, section, table } from "./parts.js";
import { isKnown, knownBy, rollFilters } from "./roll.js";

export const STEPS = ["Players", "Keys", "Games"];
const FORMATS = [
  ["round-robin", "Round robin: all meet all"],
  ["swiss", "Swiss: a set number of rounds"],
];

const mayReach = ({ entrants }, step) =>
  step === 0 || (entrants.length > 1 && (step === 1 || entrants.every(isKnown)));

export function drawSteps(state, act) {
  const tab = (name, step) =>
    h(
      "button",
      {
        onclick: () => act.goTo(step),
        disabled: !mayReach(state, step),
        "aria-current": step === state.step && "step",
      },
      `${step + 1}. ${name}`,
    );
  return [h("h1", {}, "Set up a tournament"), h("div.actions.steps", {}, STEPS.map(tab))];
}

const nextButton = (state, act, text) =>
  h(
    "div.actions",
    {},
    h(
      "button.primary",
      { onclick: () => act.goTo(state.step + 1), disabled: !mayReach(state, state.step + 1) },
      text,
    ),
  );

function whoPlays(state, act) {
  const { players, total, query, entrants } = state;
  const entered = new Set(entrants.map(({ id }) => id));
  const tick = (label, some) =>
    checkbox(
      label,
      some.every(({ id }) => entered.has(id)),
      (on) => act.tick(some, on),
    );
  const row = (player) =>
    h(
      "tr",
      { "data-key": player.id },
      h("td", {}, tick(`Enter ${player.name}`, [player])),
      h("td", {}, player.name, h("span.muted", {}, ` ${player.class}`)),
      h("td", {}, knownBy(player)),
    );
  const all = h("th", {}, tick("Enter all of these", players));
  return section(
    "Who plays?",
    total || query.search
      ? [rollFilters(state, act.ask), table([all, "Name", "Known by"], players.map(row))]
      : h("p.muted", {}, "Nobody is registered yet. Begin with a class list."),
    pager(query, total, act.ask),
    nextButton(state, act, `Go on with ${count(entrants.length, "player")}`),
  );
}

function keys(state, act) {
  const lacking = state.entrants.filter((each) => !isKnown(each)).map(({ name }) => name);
  const keyless = state.entrants.filter(({ bot, has_key }) => !bot && !has_key);
  return section(
    "Hand out the keys",
    h("p", {}, "A key tells the server whose client it is, and opens that player's own page."),
    lacking.length > 0 && h("p.notice", {}, `Nothing tells who these are yet: ${listed(lacking)}.`),
    keyless.length > 0
      ? h(
          "div.actions",
          {},
          h(
            "button",
            { onclick: () => act.makeKeys(keyless) },
            `Make ${count(keyless.length, "missing key")}`,
          ),
        )
      : h(
          "p.muted",
          {},
          "Everyone has a key. ",
          h("a", { href: "#/players" }, "Replace one that is lost."),
        ),
    answer(state),
    nextButton(state, act, "Go on"),
  );
}

function sizeLines({ size }, act) {
  if (!size) return null;
  if (size.problem) return h("p.notice", {}, size.problem);
  const { games, games_each: each, swiss } = size;
  return [
    h("p.size", {}, `That makes ${count(games, "game")}, and up to ${each} for a player.`),
    swiss &&
      h(
        "div.actions",
        {},
        h(
          "p.notice",
          {},
          `A Swiss of ${count(swiss.rounds, "round")} makes ${swiss.games}, and ${swiss.games_each} each.`,
        ),
        h(
          "button",
          {
            type: "button",
            onclick: () => act.terms({ format: "swiss", rounds: String(swiss.rounds) }),
          },
          "Make it a Swiss",
        ),
      ),
  ];
}

function termsForm(state, act) {
  const { terms, kinds, games, entrants, busy } = state;
  const change = ({ target }) => act.terms({ [target.name]: target.value });
  const input = (name, more) => h("input", { name, value: terms[name], oninput: change, ...more });
  const number = (name, max) => input(name, { type: "number", min: 1, max, required: true });
  const choice = (name, options) => select({ name, onchange: change }, terms[name], options);
  return section(
    "What do they play?",
    form(
      "form.panel",
      act.start,
      h(
        "div.fields",
        {},
        field(
          "Game",
          choice(
            "kind",
            kinds.map((kind) => [kind, gameTitle(games, kind)]),
          ),
        ),
        field("Title", input("title", { maxlength: MAX_NAME, placeholder: "optional" })),
        field("Format", choice("format", FORMATS)),
        field("Games a pairing", number("games", 12)),
        terms.format === "swiss" && field("Rounds", number("rounds", 127)),
      ),
      sizeLines(state, act),
      h(
        "div.actions",
        {},
        h("button.primary", { disabled: busy }, `Start with ${count(entrants.length, "player")}`),
      ),
    ),
    answer(state),
  );
}

export const drawStep = (state, act) => [whoPlays, keys, termsForm][state.step](state, act);
