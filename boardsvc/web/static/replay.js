// Stepping through a stored match.

import { fill, h } from "./dom.js";
import { gameCalled } from "./games.js";
import { setTranslated, t } from "./language.js";
import { findMatch } from "./match.js";
import { sentence } from "./net.js";
import { runPage } from "./page.js";
import { downloadButton, matchHeading, problemLine, sameQuery } from "./parts.js";
import { positionsOf } from "./positions.js";

const STEP_MS = 600;
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const QUICKEST_MS = 40; // a replay that is faster than this skips positions
const LINK_AFTER_MS = 150; // browsers ration changes to the address
const KEYS = {
  Home: { type: "step", by: -Infinity },
  ArrowLeft: { type: "step", by: -1 },
  ArrowRight: { type: "step", by: 1 },
  End: { type: "step", by: Infinity },
};

function reduce(state, message) {
  const { position, last, playing } = state;
  const rest = (at) => ({ ...state, position: Math.max(0, Math.min(last, at)), playing: false });
  switch (message.type) {
    case "seek":
      return rest(message.position);
    case "step":
      return rest(position + message.by);
    case "toggle":
      return playing ? rest(position) : { ...rest(position < last ? position : 0), playing: true };
    case "tick":
      if (!playing || state.shown !== position) return state;
      return { ...rest(position + message.by), playing: position + message.by < last };
    case "speed":
      return { ...state, speed: message.speed };
    case "shown":
      return { ...state, shown: message.position, label: message.label, problem: "" };
    case "failed":
      return { ...rest(state.shown), problem: message.problem };
    default:
      return state;
  }
}

function drawTransport({ position, last, playing, speed, shown, label, problem }, dispatch) {
  const stepper = (key, name, text) => {
    const named = { "aria-label": name, title: `${name} (${key})`, "data-repeats": true };
    return h("button", { ...named, onclick: () => dispatch(KEYS[key]) }, text);
  };
  const slider = {
    type: "range",
    min: 0,
    max: last,
    value: position,
    "aria-label": t("Position"),
    "aria-valuetext": label,
    oninput: ({ target }) => dispatch({ type: "seek", position: Number(target.value) }),
  };
  const onchange = ({ target }) => dispatch({ type: "speed", speed: Number(target.value) });
  const option = (value) => h("option", { value, selected: value === speed }, `${value}×`);
  const toggle = () => dispatch({ type: "toggle" });
  return [
    h(
      "div.actions",
      {},
      stepper("Home", t("First"), "«"),
      stepper("ArrowLeft", t("Back"), "‹"),
      h("button.primary", { onclick: toggle }, playing ? t("Pause") : t("Play")),
      stepper("ArrowRight", t("Forward"), "›"),
      stepper("End", t("Last"), "»"),
      h("select", { "aria-label": t("Speed"), onchange }, SPEEDS.map(option)),
    ),
    h("input", slider),
    h("output", { "aria-live": "off" }, h("span.id", {}, `${shown} / ${last}`), " ", label),
    problemLine(problem),
  ];
}

export async function showReplay(root, signal, id, asked) {
  fill(root, h("p.card.empty", {}, "Reading the record…"));
  const match = await findMatch(id, signal);
  const context = await gameCalled(match.kind, signal);
  setTranslated(context.viewer.translated);
  const positions = await positionsOf(id, context.viewer, signal);
  if (!positions.length) throw new Error(`Nothing of match ${id} has been stored.`);
  const last = positions.length - 1;
  const first = Math.min(last, Number(asked ?? last));
  const opening = await positions.at(first);

  const live = match.state !== "finished" && match.view;
  const actions = [
    live && h("a.button", sameQuery(`#/match/${id}`), t("Watch live")),
    downloadButton(match),
  ];
  const [transport, stage] = [h("div.card.transport"), h(`div.stage.${match.kind}`)];
  fill(root, h("header.heading", {}, matchHeading(context.game, match, actions)), transport, stage);
  const seek = (position) => page.dispatch({ type: "seek", position });
  const update = context.viewer.show(stage, { ...context, matchId: match.id, live: false, seek });

  let linkTimer;
  function show(position, { view, label }) {
    update(view, match);
    page.dispatch({ type: "shown", position, label });
    clearTimeout(linkTimer);
    const address = `#/match/${id}/replay`;
    const link = () => {
      const [path, query] = location.hash.split(/(?=\?)/);
      if (path.startsWith(address))
        history.replaceState(null, "", `${address}/${position}${query ?? ""}`);
    };
    linkTimer = setTimeout(link, LINK_AFTER_MS);
  }

  /** One position is fetched at a time, so a slider that is dragged skips those that it passes. */
  let seeking = false;
  async function catchUp() {
    if (seeking) return;
    seeking = true;
    try {
      while (page.state.position !== page.state.shown && !signal.aborted) {
        const { position } = page.state;
        show(position, await positions.at(position));
      }
    } catch (error) {
      page.dispatch({ type: "failed", problem: sentence(error) });
    }
    seeking = false;
  }

  const page = runPage(transport, signal, {
    initial: {
      position: first,
      last,
      playing: false,
      speed: 1,
      shown: first,
      label: "",
      problem: "",
    },
    reduce,
    draw: (state) => drawTransport(state, page.dispatch),
    changed({ speed }, before) {
      if (speed !== before.speed) setClock(speed);
      catchUp();
    },
  });
  show(first, opening);

  let clock;
  function setClock(speed) {
    const stepMs = (positions.stepMs ?? STEP_MS) / speed;
    const by = Math.ceil(QUICKEST_MS / stepMs);
    clearInterval(clock);
    clock = setInterval(() => page.dispatch({ type: "tick", by }), stepMs * by);
  }
  setClock(1);
  const onKey = (event) => {
    const taken = event.defaultPrevented || event.target.matches("input, select");
    if (taken || event.altKey || event.ctrlKey || event.metaKey || !KEYS[event.key]) return;
    event.preventDefault();
    page.dispatch(KEYS[event.key]);
  };
  document.addEventListener("keydown", onKey, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(clock);
    clearTimeout(linkTimer);
  });
}
