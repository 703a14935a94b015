// Stepping through a stored match.

import { capital, fill, h } from "./dom.js";
import { gameCalled } from "./games.js";
import { call } from "./net.js";
import { downloadButton, matchHeading } from "./parts.js";

const STEP_MS = 600;
const LINK_AFTER_MS = 150; // browsers ration changes to the address

/** One position for each event, unless the game's viewer has a `timeline` of its own. */
function eventByEvent(events) {
  return {
    length: events.length,
    at: (index) => ({ view: events[index].view, label: capital(events[index].type) }),
  };
}

export async function showReplay(root, signal, id, asked) {
  const get = (path) => call("GET", `api/v1/matches/${id}${path}`, undefined, { signal });
  fill(root, h("p.card.empty", {}, "Reading the record…"));
  const [match, { events }] = await Promise.all([get(""), get("/events?views=true")]);
  const page = await gameCalled(match.kind, signal);
  const timeline = (page.viewer.timeline ?? eventByEvent)(events);
  if (!timeline.length) throw new Error(`Nothing of match ${id} has been stored.`);

  const last = timeline.length - 1;
  const stage = h(`div.stage.${match.kind}`);
  const label = h("output", { "aria-live": "off" });
  const slider = h("input", { type: "range", min: 0, max: last, "aria-label": "Position" });
  const toggle = h("button.primary", { onclick: () => setPlaying(!playing) }, "Play");
  let position, playing, linkTimer;

  function seek(index) {
    position = Math.max(0, Math.min(last, index));
    const { view, label: text } = timeline.at(position);
    update(view, match);
    slider.value = position;
    slider.ariaValueText = text;
    fill(label, h("span.id", {}, `${position} / ${last}`), " ", text);
    clearTimeout(linkTimer);
    const link = () => history.replaceState(null, "", `#/match/${id}/replay/${position}`);
    linkTimer = setTimeout(link, LINK_AFTER_MS);
  }

  function setPlaying(on) {
    clearInterval(playing);
    if (on && position === last) seek(0);
    const step = () => (position < last ? seek(position + 1) : setPlaying(false));
    playing = on && setInterval(step, timeline.stepMs ?? STEP_MS);
    toggle.textContent = on ? "Pause" : "Play";
  }

  const jump = (to) => () => {
    setPlaying(false);
    seek(to());
  };
  const keys = {
    Home: jump(() => 0),
    ArrowLeft: jump(() => position - 1),
    ArrowRight: jump(() => position + 1),
    End: jump(() => last),
  };
  const stepper = (key, name, text) =>
    h("button", { onclick: keys[key], "aria-label": name, title: `${name} (${key})` }, text);
  const live = match.state !== "finished" && match.view;

  fill(
    root,
    h(
      "header.heading",
      {},
      matchHeading(
        page.game,
        match,
        live && h("a.button", { href: `#/match/${id}` }, "Watch live"),
        downloadButton(match),
      ),
    ),
    h(
      "div.card.transport",
      {},
      h(
        "div.actions",
        {},
        stepper("Home", "First", "«"),
        stepper("ArrowLeft", "Back", "‹"),
        toggle,
        stepper("ArrowRight", "Forward", "›"),
        stepper("End", "Last", "»"),
      ),
      slider,
      label,
    ),
    stage,
  );
  const update = page.viewer.show(stage, { ...page, matchId: match.id, live: false });
  slider.addEventListener("input", jump(() => Number(slider.value)));
  const onKey = (event) => {
    const taken = event.defaultPrevented || event.target.matches("input, select");
    if (taken || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  };
  document.addEventListener("keydown", onKey, { signal });
  signal.addEventListener("abort", () => {
    setPlaying(false);
    clearTimeout(linkTimer);
  });
  seek(asked === undefined ? last : Number(asked));
}
