// Choosing a room, or joining the one that a friend's link names.

import { h } from "../console/dom.js";
import { problemLine } from "../console/parts.js";
import { remembered } from "../console/storage.js";
import { entrantAddress } from "../console/tournaments/entrant.js";
import { t } from "./turkish.js";

const POINTS = [10, 20];
/** They are kept for next time. */
const wishes = remembered("okey-wishes", {});

/** A room's number as people paste it: in groups, after a #, in wide digits, or in its link. */
export const roomNumber = (text) =>
  text
    .normalize("NFKC")
    .split("/")
    .at(-1)
    .replace(/[\s#.,\p{Pd}\p{Cf}]/gu, "");

const submitting = (handle) => (event) => {
  event.preventDefault();
  handle(Object.fromEntries(new FormData(event.currentTarget)));
};

function wishFields(...fields) {
  const oninput = ({ target }) => {
    const value = target.type === "checkbox" ? target.checked : target.value;
    wishes.write({ ...wishes.read(), [target.name]: value });
  };
  return h("div.wishes", { oninput }, fields);
}

const check = (name, label) =>
  h("label.check", {}, h("input", { type: "checkbox", name, checked: wishes.read()[name] }), label);

function nameField() {
  const input = { name: "name", value: wishes.read().name, maxlength: 32 };
  return h("label", {}, t("Your name"), h("input", { ...input, autocomplete: "nickname" }));
}

const gameCalled = (points) => (points ? t("A match from {points}", { points }) : t("One deal"));

/** `act.enter(request)` is given the fields of a `room` request, and `act.look(room)` a number. */
export function drawEntry({ problem }, act) {
  const enter = (request) => () => act.enter({ ...wishes.read(), ...request });
  const option = (points) => {
    const selected = points === Number(wishes.read().points);
    return h("option", { value: points || "", selected }, gameCalled(points));
  };
  const number = { name: "room", required: true, inputmode: "numeric", autocomplete: "off" };
  const withBots = { onclick: enter({ command: "create", bots: 3 }), "data-next": true };
  return h(
    "div.card.narrow.entrance",
    {},
    problemLine(problem),
    wishFields(
      nameField(),
      h("label", {}, t("Game"), h("select", { name: "points" }, [0, ...POINTS].map(option))),
      check("partners", t("With partners")),
      check("declare", t("I declare my wins")),
    ),
    h(
      "div.ways",
      {},
      h("button.primary", withBots, t("Play three bots")),
      h("button.primary", { onclick: enter({ command: "create" }) }, t("Invite friends")),
      h("button", { onclick: enter({ command: "random" }) }, t("Play whoever comes")),
    ),
    h(
      "form.by-number",
      { onsubmit: submitting(({ room }) => act.look(roomNumber(room))) },
      h("label", {}, t("Room number"), h("input", number)),
      h("button", {}, t("Go to the room")),
    ),
    h("a", { href: entrantAddress("okey") }, t("Play in a tournament")),
  );
}

/** The room is as its host chose it, so a friend gives only a name and a seat. */
export function drawInvited({ room, terms, problem }, act) {
  const elsewhere = h(
    "button.quiet",
    { type: "button", onclick: act.chooseRoom },
    t("Another game"),
  );
  const heading = h("h2", {}, t("Room"), " ", h("span.word", {}, room));
  if (!terms) {
    const said = problemLine(problem) ?? h("p.muted", {}, t("Connecting…"));
    return h("div.card.narrow", {}, heading, said, elsewhere);
  }
  const { points, partners, turn_seconds: seconds, players } = terms;
  const join = ({ seat }) => {
    const { name, declare } = wishes.read();
    act.enter({ command: "join", game_id: room, seat: Number(seat), name, declare });
  };
  const seatOption = ({ name, bot }, index) => {
    const across = players[(index + 2) % 4];
    const label = t("Seat {seat}", { seat: index + 1 });
    const facing = across.name && !across.bot && t("opposite {name}", across);
    return (bot || !name) && h("option", { value: index + 1 }, label, facing && `, ${facing}`);
  };
  const people = players.filter(({ name, bot }) => name && !bot).map(({ name }) => name);
  const choices = [
    gameCalled(points),
    partners && t("With partners"),
    seconds && t("{seconds} s a turn", { seconds }),
  ];
  const seats = [h("option", { value: 0 }, t("Any")), players.map(seatOption)];
  return h(
    "form.card.narrow.entrance",
    { onsubmit: submitting(join) },
    h(
      "div",
      {},
      heading,
      h("p.terms", {}, choices.filter(Boolean).join(" · ")),
      people.length > 0 &&
        h("p.muted", {}, t("At the table: {names}", { names: people.join(", ") })),
    ),
    problemLine(problem),
    wishFields(nameField(), check("declare", t("I declare my wins"))),
    h("label", {}, t("Seat"), h("select", { name: "seat" }, seats)),
    h("button.primary", { "data-next": true }, t("Join")),
    elsewhere,
  );
}
