// The rack on the screen, arranged by dragging, or by choosing a tile and then a slot.

import { gridKeys, h } from "../console/dom.js";
import { ROW } from "./rack.js";
import { mustAnswer } from "./seat.js";
import { spoken, tile } from "./tiles.js";

const DRAG_FROM_PX = 6;

function followDrag(start, index, act) {
  const gesture = new AbortController();
  const on = (type, listener) => addEventListener(type, listener, { signal: gesture.signal });
  let dragging = false;
  const end = () => {
    gesture.abort();
    if (dragging) act.dispatch({ type: "dragged", drag: null });
  };
  on("pointermove", ({ clientX, clientY }) => {
    const [x, y] = [clientX - start.clientX, clientY - start.clientY];
    dragging ||= Math.hypot(x, y) > DRAG_FROM_PX;
    if (dragging) act.dispatch({ type: "dragged", drag: { index, x, y } });
  });
  on("pointercancel", end);
  on("pointerup", ({ clientX, clientY }) => {
    const under = dragging ? document.elementFromPoint(clientX, clientY) : null;
    const to = Number(under?.closest(".slot")?.getAttribute("data-slot") ?? index);
    end();
    if (to !== index) act.dispatch({ type: "swapped", from: index, to });
    else if (under?.closest(".seat.south")) act.throwFrom(index);
  });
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
        "aria-label": name ? spoken(name, okey) : "Empty slot",
        "aria-pressed": String(index === rack.chosen),
        "data-slot": index,
        "data-next": index === toThrowFrom,
        onclick: () => act.dispatch({ type: "slot-clicked", index }),
        onpointerdown: (event) => name && followDrag(event, index, act),
      },
      name && h("span.held", { "data-dragged": Boolean(style), style }, tile(name, okey)),
    );
  };
  const attributes = { role: "group", "aria-label": "Your rack", ...gridKeys(ROW) };
  return h("div.rack", attributes, rack.slots.map(slot));
}
