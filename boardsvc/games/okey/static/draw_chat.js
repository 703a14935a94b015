// What the people at a table say to each other.

import { h } from "../console/dom.js";
import { nameOf } from "./verdict.js";

const LONGEST = 200;

/** @param {import("./seat.js").Seat} seat */
export function drawChat({ view, chat, connected }, act) {
  if (!view?.names || view.players.filter((player) => player === "person").length < 2) return null;
  const onsubmit = (event) => {
    event.preventDefault();
    act.say(event.currentTarget.elements[0].value);
    event.currentTarget.reset();
  };
  const line = ({ player, text }) => h("p", {}, h("strong", {}, nameOf(view, player)), " ", text);
  return h(
    "div.chat",
    {},
    h("div", { role: "log", "aria-label": "Chat" }, chat.map(line)),
    h(
      "form.entry",
      { onsubmit },
      h("label", {}, "Say to the table", h("input", { required: true, maxlength: LONGEST })),
      h("button", { disabled: !connected }, "Send"),
    ),
  );
}
