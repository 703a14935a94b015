// The operator's hand on a running world: pause, speed, and what lies on a tile.

import { fill, h } from "../console/dom.js";
import { operate } from "../console/net.js";
import { RESOURCES } from "./world.js";

const API = "api/v1/zappy";

function submitting(action) {
  return (event) => {
    event.preventDefault();
    return action();
  };
}

export function timeControls() {
  let paused, shownFreq;
  const toggle = h("button", { type: "button", onclick: () => operate("PATCH", `${API}/world`, { paused: !paused }) });
  const freq = h("input", { type: "number", min: 1, max: 10000, required: true, "aria-label": "Ticks a second" });
  const onsubmit = submitting(() => operate("PATCH", `${API}/world`, { freq: Number(freq.value) }));
  return {
    element: h("form.actions", { onsubmit }, toggle, freq, h("button", {}, "Set speed")),
    update(view) {
      paused = view.paused;
      toggle.textContent = paused ? "Resume" : "Pause";
      if (view.freq !== shownFreq) freq.value = shownFreq = view.freq;
    },
  };
}

/** A form for one tile. It is not redrawn as the world changes, so typing is never lost. */
export function editTile(root, x, y, pile) {
  const inputs = RESOURCES.map((_, index) => h("input", { type: "number", min: 0, max: 10000, value: pile[index], required: true }));
  const onsubmit = submitting(() => {
    const counts = RESOURCES.map((name, index) => [name, Number(inputs[index].value)]);
    return operate("PATCH", `${API}/tiles/${x}/${y}`, Object.fromEntries(counts));
  });
  const fields = RESOURCES.map((name, index) => h("label", {}, name, inputs[index]));
  const form = h("form.tile-form", { onsubmit }, fields, h("button", {}, "Set"));
  fill(root, h("details", { open: Boolean(root.querySelector("[open]")) }, h("summary", {}, "Edit this tile"), form));
}
