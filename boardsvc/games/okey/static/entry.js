// Choosing a room.

import { h } from "../console/dom.js";
import { remembered } from "../console/page.js";
import { problemLine } from "../console/parts.js";
import { entrantLink } from "../console/tournaments/entrant.js";

const POINTS = [10, 20];
const SEATS = ["Any", "1", "2", "3 (opposite)", "4"];
const wishes = remembered("okey-wishes", {});

/** A room's number as people paste it: in groups, after a #, in wide digits, or in its link. */
export const roomNumber = (text) =>
  text
    .normalize("NFKC")
    .split("/")
    .at(-1)
    .replace(/[\s#.,\p{Pd}\p{Cf}]/gu, "");

/** `enter(request)` is given the fields of a `room` request. */
export function drawEntry({ room, problem }, enterWith) {
  const enter = (request) => enterWith({ ...wishes.read(), ...request });
  const form = (request, action, ...fields) => {
    const onsubmit = (event) => {
      event.preventDefault();
      enter(request(Object.fromEntries(new FormData(event.currentTarget))));
    };
    return h("form.entry", { onsubmit }, fields, h("button", {}, action));
  };
  const select = (name, label, options) =>
    h(
      "label",
      {},
      label,
      h(
        "select",
        { name },
        options.map((text, value) => h("option", { value }, text)),
      ),
    );
  const number = { name: "room", required: true, inputmode: "numeric", value: room };
  const withBots = () => enter({ command: "create", bots: 3 });
  return h(
    "div.card.narrow",
    {},
    h("h2", {}, "Take a seat"),
    problemLine(problem),
    drawWishes(wishes.read()),
    h("button.primary", { onclick: withBots, "data-next": !room }, "Play three bots"),
    h("button", { onclick: () => enter({ command: "random" }) }, "Play whoever comes"),
    form(
      ({ bots }) => ({ command: "create", bots: Number(bots) }),
      "Open a room",
      select("bots", "Bots beside your friends", ["0", "1", "2"]),
    ),
    form(
      ({ room, seat }) => ({ command: "join", game_id: roomNumber(room), seat: Number(seat) }),
      "Join",
      h("label.wide", {}, "Room number", h("input", { ...number, "data-next": Boolean(room) })),
      select("seat", "Seat", SEATS),
    ),
    entrantLink("okey"),
  );
}

/** They are kept for next time. Joining by number takes the room as its host chose it. */
function drawWishes({ name, points, partners, declare }) {
  const oninput = ({ target }) => {
    const value = target.type === "checkbox" ? target.checked : target.value;
    wishes.write({ ...wishes.read(), [target.name]: value });
  };
  const check = (key, checked, label) =>
    h("label.check", {}, h("input", { type: "checkbox", name: key, checked }), label);
  const match = (each) =>
    h("option", { value: each, selected: each === Number(points) }, `A match from ${each}`);
  return h(
    "div.wishes",
    { oninput },
    h("label", {}, "Your name", h("input", { name: "name", value: name, maxlength: 32 })),
    h(
      "label",
      {},
      "Game",
      h("select", { name: "points" }, h("option", { value: "" }, "One deal"), POINTS.map(match)),
    ),
    check("partners", partners, "With partners"),
    check("declare", declare, "I declare my wins"),
  );
}
