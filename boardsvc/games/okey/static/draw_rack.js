// The rack on the screen, arranged by dragging, or by choosing a tile and then a slot.

import { gridKeys, h } from "../console/dom.js";
import { followDrag } from "../console/drag.js";
import { ROW } from "./rack.js";
import { mustAnswer } from "./seat.js";
import { spoken, tile } from "./tiles.js";
import { t } from "./turkish.js";

function dragTile(event, index, act) {
  const move = (by) => act.dispatch({ type: "dragged", drag: { index, ...by } });
  const drop = (under) => {
    const to = Number(under?.closest(".slot")?.getAttribute("data-slot") ?? index);
    act.dispatch({ type: "dragged", drag: null });
    if (to !== index) act.dispatch({ type: "swapped", from: index, to });
    else if (under?.closest(".pile.of-south")) act.throwFrom(index);
  };
  followDrag(event, { move, drop });
}

/** A tile that is dragged out onto the player's own pile is thrown. */
export function drawRack(seat, act) {
  const { rack, okey, drag } = seat;
  const toThrowFrom = mustAnswer(seat, "throw") ? (rack.newest ?? 0) : null;
  const slot = (name, index) => {
    const style = drag?.index === index && `translate: ${drag.x}px ${drag.y}px`;
    return h(
      "button.slot",
      {
        tabindex: index ? -1 : 0,
        "data-newest": index === rack.newest,
        "aria-label": name ? spoken(name, okey) : t("Empty slot"),
        "aria-pressed": String(index === rack.chosen),
        "data-slot": index,
        "data-next": index === toThrowFrom,
        onclick: () => act.dispatch({ type: "slot-clicked", index }),
        onpointerdown: (event) => name && dragTile(event, index, act),
      },
      name && h("span.held", { "data-dragged": Boolean(style), style }, tile(name, okey)),
    );
  };
  const attributes = { role: "group", "aria-label": t("Your rack"), ...gridKeys(ROW) };
  return h("div.rack", attributes, rack.slots.map(slot));
}
