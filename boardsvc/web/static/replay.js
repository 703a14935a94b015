// Stepping through a stored match.

import { capital, fill, h } from "./dom.js";
import { gameCalled } from "./games.js";
import { findMatch } from "./match.js";
import { call } from "./net.js";
import { runPage } from "./page.js";
import { downloadButton, matchHeading } from "./parts.js";

const STEP_MS = 600;
const LINK_AFTER_MS = 150; // browsers ration changes to the address
const KEYS = {
  Home: { type: "step", by: -Infinity },
  ArrowLeft: { type: "step", by: -1 },
  ArrowRight: { type: "step", by: 1 },
  End: { type: "step", by: Infinity },
};

/** One position for each event, unless the game's viewer has a `timeline` of its own. */
function eventByEvent(events) {
  return {
    length: events.length,
    at: (index) => ({ view: events[index].view, label: capital(events[index].type) }),
  };
}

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
      return playing ? { ...rest(position + 1), playing: position + 1 < last } : state;
    default:
      return state;
  }
}

function drawTransport({ position, last, playing }, label, dispatch) {
  const stepper = (key, name, text) => {
    const named = { "aria-label": name, title: `${name} (${key})`, "data-repeats": true };
    return h("button", { ...named, onclick: () => dispatch(KEYS[key]) }, text);
  };
  const slider = {
    type: "range",
    min: 0,
    max: last,
    value: position,
    "aria-label": "Position",
    "aria-valuetext": label,
    oninput: ({ target }) => dispatch({ type: "seek", position: Number(target.value) }),
  };
  const toggle = () => dispatch({ type: "toggle" });
  return [
    h(
      "div.actions",
      {},
      stepper("Home", "First", "«"),
      stepper("ArrowLeft", "Back", "‹"),
      h("button.primary", { onclick: toggle }, playing ? "Pause" : "Play"),
      stepper("ArrowRight", "Forward", "›"),
      stepper("End", "Last", "»"),
    ),
    h("input", slider),
    h("output", { "aria-live": "off" }, h("span.id", {}, `${position} / ${last}`), " ", label),
  ];
}

export async function showReplay(root, signal, id, asked) {
  fill(root, h("p.card.empty", {}, "Reading the record…"));
  const match = await findMatch(id, signal);
  const [{ events }, context] = await Promise.all([
    call("GET", `api/v1/matches/${id}/events?views=true`, undefined, { signal }),
    gameCalled(match.kind, signal),
  ]);
  const timeline = (context.viewer.timeline ?? eventByEvent)(events);
  if (!timeline.length) throw new Error(`Nothing of match ${id} has been stored.`);

  const live = match.state !== "finished" && match.view;
  const actions = [
    live && h("a.button", { href: `#/match/${id}` }, "Watch live"),
    downloadButton(match),
  ];
  const [transport, stage] = [h("div.card.transport"), h(`div.stage.${match.kind}`)];
  fill(root, h("header.heading", {}, matchHeading(context.game, match, actions)), transport, stage);
  const update = context.viewer.show(stage, { ...context, matchId: match.id, live: false });

  const last = timeline.length - 1;
  const first = Math.min(last, Number(asked ?? last));
  let linkTimer;
  function showPosition(position) {
    update(timeline.at(position).view, match);
    clearTimeout(linkTimer);
    const address = `#/match/${id}/replay`;
    const link = () =>
      location.hash.startsWith(address) && history.replaceState(null, "", `${address}/${position}`);
    linkTimer = setTimeout(link, LINK_AFTER_MS);
  }
  const page = runPage(transport, signal, {
    initial: { position: first, last, playing: false },
    reduce,
    draw: (state) => drawTransport(state, timeline.at(state.position).label, page.dispatch),
    changed: ({ position }, before) => position === before.position || showPosition(position),
  });
  showPosition(first);

  const clock = setInterval(() => page.dispatch({ type: "tick" }), timeline.stepMs ?? STEP_MS);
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
