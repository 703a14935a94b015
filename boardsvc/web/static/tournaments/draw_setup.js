// The page that sets a tournament up: ways to register players, the register, and the terms.

import { capital, h } from "../dom.js";
import { problemLine } from "../parts.js";
import {
  count,
  gameTitle,
  named,
  nameSearch,
  PLAYERS_SHOWN,
  playerLink,
  section,
  table,
} from "./parts.js";
import { chosenKind, entrants, isKnown, machines } from "./setup_state.js";

const LEVELS = ["easy", "normal", "hard"];
const MAX_NAME = 32;
const SAMPLE_LIST = "name,address,key\nTeam 1,10.0.0.7,\nTeam 2,,blue-otter";

const field = (label, control) => h("label", { "data-key": label }, label, control);

const nameInput = (attributes) =>
  h("input", {
    name: "name",
    required: true,
    maxlength: MAX_NAME,
    autocomplete: "off",
    ...attributes,
  });

/** `send(fields, form)` is called in place of the browser's own submission. */
function form(selector, send, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    send(Object.fromEntries(new FormData(event.currentTarget)), event.currentTarget);
  };
  return h(selector, { onsubmit }, content);
}

/** The answer to the last request, beside the control that made it. */
function answer({ said }, place) {
  if (said?.place !== place) return null;
  return problemLine(said.problem) ?? h("p.done", { role: "status" }, said.text);
}

function classList(state, act) {
  const text = {
    name: "list",
    rows: 4,
    required: true,
    placeholder: SAMPLE_LIST,
    spellcheck: "false",
  };
  const file = {
    type: "file",
    accept: ".csv,.tsv,.txt",
    onchange: ({ target }) => act.upload(target),
  };
  return section(
    "Class list",
    h(
      "p.muted",
      {},
      "One name a line, or columns headed name, address and key. Other columns are ignored.",
    ),
    form(
      "form.panel",
      act.paste,
      field("Paste it from a spreadsheet", h("textarea", text)),
      h("div.actions", {}, h("button", {}, "Add the list")),
    ),
    field("Or upload a CSV file", h("input", file)),
    answer(state, "list"),
  );
}

function machineRow([address, clients], { players, games }, act) {
  const player = players.find((each) => each.address === address);
  const label = clients.findLast(({ name }) => name)?.name;
  const connected = clients.filter((each) => each.connected).length;
  const kinds = [...new Set(clients.map(({ kind }) => gameTitle(games, kind)))];
  const input = { list: "unknown-players", value: label, "aria-label": `Name of ${address}` };
  return h(
    "li",
    { "data-key": address },
    h(
      "div",
      {},
      h("code", {}, address),
      connected > 0 && [" ", h("span.badge.playing", {}, "● Connected")],
      h("p.muted", {}, [...kinds, clients.at(-1).role].filter(Boolean).join(" · ")),
      connected > 1 &&
        h(
          "p.notice",
          {},
          `${connected} clients share this address. Only keys can tell them apart.`,
        ),
    ),
    player
      ? h("strong", {}, player.name)
      : form(
          "form.actions",
          ({ name }) => act.name(name, address),
          nameInput({ ...input, placeholder: "Name" }),
          h("button", {}, "Name"),
        ),
  );
}

function connectedClients(state, act) {
  const here = machines(state);
  const unknown = state.players.filter((player) => !isKnown(player));
  return section(
    "Connected clients",
    h(
      "p.muted",
      {},
      here.length
        ? "Name a client, and whatever comes from its address is that player."
        : "None yet. Switch a board on, and it appears here to be named.",
    ),
    h(
      "ul.machines",
      {},
      here.map((machine) => machineRow(machine, state, act)),
    ),
    h(
      "datalist",
      { id: "unknown-players" },
      unknown.map(({ name }) => h("option", { value: name })),
    ),
    answer(state, "client"),
  );
}

function onePlayer(state, act) {
  const text = (name, placeholder) =>
    h("input", { name, placeholder, autocomplete: "off", spellcheck: "false" });
  const levels = LEVELS.map((level) => h("option", { value: level }, `${capital(level)} bot`));
  return section(
    "One player",
    form(
      "form.fields",
      act.add,
      field("Name", nameInput()),
      field(
        "Played by",
        h("select", { name: "bot" }, h("option", { value: "" }, "A client"), levels),
      ),
      field("Address", text("address", "such as 10.0.0.7")),
      field("Key", text("key", "a secret that it sends")),
      h("button", {}, "Add"),
    ),
    answer(state, "player"),
  );
}

function knownBy({ bot, address, has_key }) {
  if (bot) return `${capital(bot)} bot`;
  if (!address && !has_key) return h("span.notice", {}, "Needs an address or a key");
  return [address && h("code", {}, address), address && has_key && ", or ", has_key && "its key"];
}

function register(state, act) {
  const { players, entered } = state;
  if (!players.length) return section("Players", h("p.muted", {}, "Nobody is registered yet."));
  const check = (label, chosen) => {
    const ids = chosen.map(({ id }) => id);
    const onchange = ({ target }) => act.dispatch({ type: "entered", ids, on: target.checked });
    const checked = ids.length > 0 && ids.every((id) => entered.includes(id));
    return h("input", { type: "checkbox", "aria-label": label, checked, onchange });
  };
  const forget = (player) =>
    h(
      "button.quiet",
      { onclick: () => act.forget(player), "aria-label": `Forget how ${player.name} is known` },
      "Forget",
    );
  const row = (player) =>
    h(
      "tr",
      { "data-key": player.id },
      h("td", {}, check(`Enter ${player.name}`, [player])),
      h("td", {}, playerLink(player.id, player.name)),
      h("td", {}, knownBy(player)),
      h("td.controls", {}, !player.bot && isKnown(player) && forget(player)),
    );
  const found = named(players, state.search);
  const all = h("th", {}, check("Enter everyone", found));
  return section(
    "Players",
    nameSearch((search) => act.dispatch({ type: "searched", search })),
    table([all, "Name", "Known by", ""], found.slice(-PLAYERS_SHOWN).map(row)),
    found.length > PLAYERS_SHOWN &&
      h("p.muted", {}, `The newest ${PLAYERS_SHOWN} of ${found.length}.`),
    answer(state, "register"),
  );
}

function termsForm(state, act) {
  const { terms, kinds, games, busy } = state;
  const change = ({ target }) =>
    act.dispatch({ type: "terms", terms: { [target.name]: target.value } });
  const input = (name, more) => h("input", { name, value: terms[name], oninput: change, ...more });
  const number = (name, max) => input(name, { type: "number", min: 1, max, required: true });
  const select = (name, chosen, options) =>
    h(
      "select",
      { name, onchange: change },
      options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
    );
  const offered = kinds.map((kind) => [kind, gameTitle(games, kind)]);
  const formats = [
    ["round-robin", "Round robin"],
    ["swiss", "Swiss"],
  ];
  const playing = entrants(state);
  const unknown = playing.filter((player) => !isKnown(player)).map(({ name }) => name);
  const ready = playing.length > 1 && !unknown.length;
  return section(
    "Tournament",
    form(
      "form.fields",
      act.start,
      field("Title", input("title", { maxlength: MAX_NAME, placeholder: "optional" })),
      field("Game", select("kind", chosenKind(state), offered)),
      field("Format", select("format", terms.format, formats)),
      terms.format === "swiss" && field("Rounds", number("rounds", 127)),
      field("Games a pairing", number("games", 12)),
      h(
        "button.primary",
        { disabled: busy || !ready },
        `Start with ${count(playing.length, "player")}`,
      ),
    ),
    playing.length < 2 && h("p.muted", {}, "Register the players, and tick those who will play."),
    unknown.length > 0 && h("p.notice", {}, `Give an address or a key to: ${unknown.join(", ")}.`),
    answer(state, "start"),
  );
}

export function drawSetup(state, act) {
  return [
    h("h1", {}, "Set up a tournament"),
    problemLine(state.stale),
    h(
      "div.setup",
      {},
      h(
        "div.panel",
        {},
        classList(state, act),
        connectedClients(state, act),
        onePlayer(state, act),
      ),
      h("div.panel", {}, register(state, act), termsForm(state, act)),
    ),
  ];
}
