// The operator's page of classes, players and keys.

import { fill, h } from "../dom.js";
import { operate, operator } from "../net.js";
import { ask, runPage } from "../page.js";
import { showUnlock } from "../unlock.js";
import { showCards } from "./cards.js";
import { showClassList } from "./class_list.js";
import { answer, attempt, field, form, nameInput, textInput } from "./forms.js";
import { showOnePlayer } from "./one_player.js";
import { pager } from "./paging.js";
import { count, merge, PLAYERS, playerLink, section, table } from "./parts.js";
import { askRoll, knownBy, readRoll, rollFilters } from "./roll.js";

const GONE = "is taken out of every page, export and stored game, for good. The games stay.";
/** Erasing writes the whole journal anew. */
const SLOW = { patience: 600 };

function editRow(player, act) {
  const fields = form(
    "form.fields",
    (changed) => act.rename(player, changed),
    field("Name", nameInput({ value: player.name, "data-next": true })),
    field("Class", textInput("class", { value: player.class })),
    h(
      "div.actions",
      {},
      h("button.primary", {}, "Save"),
      h("button", { type: "button", onclick: () => act.edit(null) }, "Cancel"),
    ),
  );
  return h("tr", { "data-key": `edit ${player.id}` }, h("td", { colspan: 3 }, fields));
}

function playerRow(player, act) {
  const button = (selector, text, onclick) =>
    h(selector, { onclick, "aria-label": `${text}: ${player.name}`, "data-key": text }, text);
  return h(
    "tr",
    { "data-key": player.id },
    h("td", {}, playerLink(player.id, player.name), h("span.muted", {}, ` ${player.class}`)),
    h("td", {}, knownBy(player)),
    h(
      "td.controls",
      {},
      button("button", "Rename", () => act.edit(player.id)),
      !player.bot && button("button", "New key", () => act.newKey(player)),
      player.address && button("button", "Forget", () => act.forget(player)),
      button("button.danger", "Erase", () => act.erase(player)),
    ),
  );
}

function draw(state, act) {
  const { players, total, query, editing } = state;
  const row = (each) => (each.id === editing ? editRow : playerRow)(each, act);
  return section(
    "Players",
    rollFilters(state, act.ask),
    query.class &&
      h(
        "div.actions",
        {},
        h("button", { onclick: () => act.keys(false) }, "Make missing keys"),
        h("button", { onclick: () => act.keys(true) }, "New keys for all"),
        h("button.danger", { onclick: act.eraseClass }, "Erase the class"),
      ),
    h("div.stays", {}, answer(state)),
    total ? table(["Name", "Known by", ""], players.map(row)) : h("p.muted", {}, "Nobody is here."),
    pager(query, total, act.ask),
  );
}

export async function showRegister(root, signal) {
  if (!operator.token) return showUnlock(root, signal, "Only the operator keeps the classes");
  const first = await readRoll(signal);
  const [roll, list, one, cardsRoot] = [h("div.roll"), h("div"), h("div"), h("div")];
  const setUp = h("a.button.primary", { href: "#/tournaments/new" }, "Set up a tournament");
  fill(
    root,
    h("header.heading", {}, h("h1", {}, "Classes and keys"), setUp),
    cardsRoot,
    h("div.manage", {}, roll, h("div.panel", {}, list, one)),
  );
  document.title = "Classes and keys · boardsvc";
  const cards = showCards(cardsRoot, signal);

  async function registered(players) {
    await Promise.all([askRoll(page, signal), cards.add(players)]);
    cards.reveal();
  }

  /** After a yes to `question`, if there is one. `done(reply)` gives the sentence to show. */
  async function post(path, body, [question = "", action = ""], done) {
    if (question && !(await ask(question, action, signal))) return;
    await attempt(page, async () => {
      const reply = await operate("POST", `${PLAYERS}/${path}`, body, SLOW);
      const said = done(reply);
      await (reply.players ? registered(reply.players) : askRoll(page, signal));
      return said;
    });
  }

  const made = ({ players }) => `Made ${count(players.length, "key")}.`;
  const act = {
    ask: (change) => askRoll(page, signal, change),
    edit: (editing) => page.dispatch({ editing }),
    rename: ({ id }, fields) =>
      post(`${id}/rename`, fields, [], () => {
        act.edit(null);
        cards.amend(id, fields);
        return `Saved ${fields.name}.`;
      }),
    newKey: ({ id, name, has_key }) =>
      post(`${id}/key`, {}, [has_key && `The old key of ${name} stops working.`, "New key"], made),
    forget: ({ id, name }) =>
      post(
        `${id}/forget`,
        {},
        [`Forget the address and the key of ${name}?`, "Forget"],
        () => {
          cards.drop((card) => card.id === id);
          return `No client is known as ${name} now.`;
        },
      ),
    erase: ({ id, name }) =>
      post(`${id}/erase`, {}, [`The name ${name} ${GONE}`, "Erase"], () => {
        cards.drop((card) => card.id === id);
        return "Erased.";
      }),
    keys(replace) {
      const group = page.state.query.class;
      const question = replace && `The old keys of ${group} stop working.`;
      return post("keys", { class: group, replace }, [question, "New keys"], made);
    },
    eraseClass() {
      const group = page.state.query.class;
      return post("erase", { class: group }, [`Each name in ${group} ${GONE}`, "Erase"], () => {
        cards.drop((card) => card.class.toLowerCase() === group.toLowerCase());
        page.dispatch({ query: { ...page.state.query, class: "", offset: 0 } });
        return "Erased.";
      });
    },
  };
  const page = runPage(roll, signal, {
    initial: { ...first, editing: null, busy: false, said: null },
    reduce: merge,
    draw: (state) => draw(state, act),
  });
  showClassList(list, signal, registered);
  showOnePlayer(one, signal, registered);
}
