// Choosing a room.

import { h } from "../console/dom.js";
import { problemLine } from "../console/parts.js";

/** A room's number as people paste it: in groups, after a #, in wide digits, or in its link. */
export const roomNumber = (text) =>
  text
    .normalize("NFKC")
    .split("/")
    .at(-1)
    .replace(/[\s#.,\p{Pd}\p{Cf}]/gu, "");

/** `enter(request)` is given the fields of a `room` request. */
export function drawEntry({ room, problem }, enter) {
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
  );
}
