// What the people at a table say to each other.

import { h } from "../console/dom.js";
import { heardChat } from "./seat.js";
import { t } from "./turkish.js";
import { nameOf } from "./verdict.js";

const LONGEST = 200;

/** The seats of the other people. @param {import("./seat.js").Seat} seat */
export const company = ({ view, me }) =>
  [1, 2, 3, 4].filter((seat) => seat !== me && view?.players[seat - 1] === "person");

/** @param {import("./seat.js").Seat} seat */
export function drawChat(seat, act) {
  const { view, connected, muted } = seat;
  const onsubmit = (event) => {
    event.preventDefault();
    act.say(event.currentTarget.elements[0].value);
  };
  const line = ({ number, player, formerName = null, text }) =>
    h("p", { "data-key": number }, h("strong", {}, formerName ?? nameOf(view, player)), " ", text);
  const mute = (player) => {
    const onchange = () => act.dispatch({ type: "muted", player });
    const box = h("input", { type: "checkbox", checked: muted.includes(player), onchange });
    const text = t("Mute {name}", { name: nameOf(view, player) });
    return h("label.check", { "data-key": player }, box, text);
  };
  const words = t("Say to the table");
  const input = { required: true, maxlength: LONGEST, placeholder: words, "aria-label": words };
  return [
    h("div.actions", {}, company(seat).map(mute)),
    h("div.log", { role: "log", "aria-label": t("Chat") }, h("div", {}, heardChat(seat).map(line))),
    h(
      "form.say",
      { onsubmit },
      h("input", { ...input, autocomplete: "off" }),
      h("button", { disabled: !connected }, t("Send")),
    ),
  ];
}
