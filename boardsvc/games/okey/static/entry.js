// Choosing a room.

import { h } from "../console/dom.js";
import { remembered } from "../console/page.js";
import { problemLine } from "../console/parts.js";

const POINTS = [10, 20];
const wishes = remembered("okey-wishes", {});
// Only for this tab, as the next person at a shared computer is someone else.
const playerKey = remembered("player-key", "", sessionStorage);

/** A room's number as people paste it: in groups, after a #, in wide digits, or in its link. */
export const roomNumber = (text) =>
  text
    .normalize("NFKC")
    .split("/")
    .at(-1)
    .replace(/[\s#.,\p{Pd}\p{Cf}]/gu, "");

export const tournamentRequest = () => ({ command: "random", player_key: playerKey.read() });

/** `enter(request)` is given the fields of a `room` request. */
export function drawEntry({ room, problem }, enterWith) {
  const enter = (request) => enterWith({ ...wishes.read(), ...request });
  const form = (request, label, field, action) => {
    const onsubmit = (event) => {
      event.preventDefault();
      enter(request(event.currentTarget.elements[0].value));
    };
    return h("form.entry", { onsubmit }, h("label", {}, label, field), h("button", {}, action));
  };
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
      (bots) => ({ command: "create", bots: Number(bots) }),
      "Bots beside your friends",
      h(
        "select",
        {},
        [0, 1, 2].map((count) => h("option", {}, count)),
      ),
      "Open a room",
    ),
    form(
      (number) => ({ command: "join", game_id: roomNumber(number) }),
      "Room number",
      h("input", { required: true, inputmode: "numeric", value: room, "data-next": Boolean(room) }),
      "Join",
    ),
    drawTournament(() => enterWith(tournamentRequest())),
  );
}

function drawTournament(enter) {
  const key = {
    type: "password",
    autocomplete: "off",
    value: playerKey.read(),
    oninput: ({ target }) => playerKey.write(target.value.trim()),
  };
  const onsubmit = (event) => {
    event.preventDefault();
    enter();
  };
  return h(
    "details",
    { open: Boolean(key.value) },
    h("summary", {}, "In a tournament"),
    h(
      "form.entry",
      { onsubmit },
      h("label", {}, "Your key, if you were given one", h("input", key)),
      h("button", {}, "Go to my table"),
    ),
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
