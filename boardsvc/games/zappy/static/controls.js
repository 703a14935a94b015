// The operator's hand on a running world: pause, speed, and what lies on a tile.

import { h } from "../console/dom.js";
import { operate, sentence } from "../console/net.js";
import { RESOURCES } from "./world.js";

const COUNT = { type: "number", min: 0, max: 10000, required: true };

/** Each request names its world, so that none can change the one that follows it. */
export function controlsOf(matchId, dispatch) {
  async function change(path, body, ...onSuccess) {
    try {
      await operate("PATCH", `api/v1/zappy/${path}?match=${matchId}`, body);
      for (const message of [{ type: "problem", problem: null }, ...onSuccess]) dispatch(message);
    } catch (error) {
      dispatch({ type: "problem", problem: sentence(error) });
    }
  }
  return {
    setWorld: (fields) => change("world", fields),
    /** Only what was typed is sent: the rest of the tile may have changed since it was drawn. */
    setTile({ x, y }, edits) {
      const counts = Object.entries(edits).map(([name, text]) => [name, Number(text)]);
      return change(`tiles/${x}/${y}`, Object.fromEntries(counts), { type: "edits-sent", edits });
    },
  };
}

const submitting = (action) => (event) => {
  event.preventDefault();
  action(event.currentTarget.elements);
};

export function timeControls({ paused, freq }, act) {
  const toggle = { type: "button", onclick: () => act.setWorld({ paused: !paused }) };
  return h(
    "form.actions",
    { onsubmit: submitting(({ freq }) => act.setWorld({ freq: Number(freq.value) })) },
    h("button", toggle, paused ? "Resume" : "Pause"),
    h("input", { ...COUNT, name: "freq", min: 1, value: freq, "aria-label": "Ticks a second" }),
    h("button", {}, "Set speed"),
  );
}

/** A count follows the world until it is typed over. */
export function tileEditor({ world, tile, edits }, act) {
  const pile = world.pile(tile.x, tile.y);
  const field = (resource, index) => {
    const oninput = ({ target }) => act.dispatch({ type: "edited", resource, text: target.value });
    const value = edits[resource] ?? pile[index];
    return h("label", {}, resource, h("input", { ...COUNT, value, oninput }));
  };
  const onsubmit = submitting(() => act.setTile(tile, edits));
  const set = h("button", { disabled: !Object.keys(edits).length }, "Set");
  const form = h("form.tile-form", { onsubmit }, RESOURCES.map(field), set);
  return h("details", {}, h("summary", {}, "Edit this tile"), form);
}
