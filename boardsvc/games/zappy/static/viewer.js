// Zappy in the console: a map that is painted at each frame, and a page of panels beside it.

import { fill, h, svg } from "../console/dom.js";
import { operator } from "../console/net.js";
import { remembered, runPage } from "../console/page.js";
import { Camera } from "./camera.js";
import { controlsOf } from "./controls.js";
import { followStory, sequelOf, watchWorld } from "./live.js";
import { teamMark } from "./marks.js";
import { Painter } from "./painter.js";
import { drawPanels } from "./panels.js";
import { Story } from "./story.js";
import { choices, initialWatcher, reduce } from "./watcher.js";
import { World } from "./world.js";

export { timeline } from "./timeline.js";
export const stylesheet = "viewer.css";

const FRAME_MS = 30;
const PANELS_MS = 250;

export function emblem() {
  const player = (team, x, y) => {
    const { shape, colour } = teamMark(team);
    const transform = `translate(${x} ${y}) scale(.8)`;
    return svg("path", { d: shape, fill: colour, stroke: "#fff", "stroke-width": 2, transform });
  };
  const ground = svg("rect", { width: 46, height: 46, rx: 10, fill: "#2f5d43" });
  return svg(
    "svg",
    { viewBox: "0 0 46 46", "aria-hidden": "true" },
    ground,
    player(0, 15, 15),
    player(1, 31, 31),
  );
}

/** Call `action` with the time, at most every `ms`, while the page is on the screen. */
function repeat(ms, action, signal) {
  let last = -Infinity;
  requestAnimationFrame(function frame(now) {
    if (signal.aborted) return;
    requestAnimationFrame(frame);
    if (now - last < ms) return;
    last = now;
    action(now);
  });
}

function worldMap(page, signal) {
  const label = "Map. Arrow keys choose a tile; + and - zoom.";
  const canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": label });
  const steer = () => page.dispatch({ type: "camera", on: false });

  // A player is taken at the press, since it may have walked on by the release.
  function aim(x, y) {
    const player = painter.playerAt(x, y);
    if (player !== undefined) return { type: "follow", player };
    const inside = page.state.world.contains(x, y);
    return { type: "tile", tile: inside ? { x: Math.floor(x), y: Math.floor(y) } : null };
  }
  function step(dx, dy) {
    const { world, tile, player } = page.state;
    if (!world.width) return;
    const from = tile ?? world.players.get(player) ?? { x: -dx, y: -dy };
    const [x, y] = [
      (from.x + dx + world.width) % world.width,
      (from.y + dy + world.height) % world.height,
    ];
    page.dispatch({ type: "tile", tile: { x, y } });
    steer();
    camera.reveal(x, y);
  }
  function showAll() {
    steer();
    camera.fit();
  }

  const camera = new Camera(canvas, { aim, pick: page.dispatch, step, steer });
  const painter = new Painter(canvas, camera);
  repeat(FRAME_MS, (now) => painter.paint(page.state, now), signal);
  const button = (text, name, onclick) => h("button", { onclick, "aria-label": name }, text);
  const zoom = h(
    "div.zoom",
    {},
    button("+", "Zoom in", () => camera.zoom(1.4)),
    button("−", "Zoom out", () => camera.zoom(1 / 1.4)),
    button("□", "Show the whole map", showAll),
  );
  return h("div.map", {}, canvas, zoom);
}

/** Another server keeps no story for us, so that of a foreign world is told from its stream. */
function watchLive(page, { matchId, ended, signal }, foreign) {
  const { story } = page.state;
  const on = {
    world: (world) => page.dispatch({ type: "world", world }),
    line: (line) => foreign && story.apply(undefined, line),
  };
  Object.assign(story, { joinedLate: foreign, hearsEnds: foreign });
  watchWorld(matchId, on, ended);
  if (!foreign) followStory(matchId, story, signal);
  const look = () => {
    story.trim();
    page.dispatch({ type: "looked" });
  };
  repeat(PANELS_MS, look, signal);
  ended.addEventListener("abort", async () => {
    page.dispatch({ type: "ended" });
    const sequel = await sequelOf(matchId, signal);
    if (sequel) location.replace(location.hash.replace(/\d+/, sequel));
  });
}

/** The page's address names the followed player, so that a link to it does. */
function linkedPlayer() {
  const named = new URLSearchParams(location.hash.split("?")[1]).get("player");
  return /^\d+$/.test(named) ? { player: Number(named) } : {};
}

function linkTo(player) {
  const [path] = location.hash.split("?");
  history.replaceState(null, "", player === null ? path : `${path}?player=${player}`);
}

export function show(root, context) {
  const { matchId, live, signal } = context;
  const saved = remembered(`zappy-${matchId}`, {}, sessionStorage);
  const aside = h("aside.card.panel");
  const page = runPage(aside, signal, {
    initial: initialWatcher(new World(), new Story(), live, { ...saved.read(), ...linkedPlayer() }),
    reduce,
    draw: (state) => drawPanels(state, act),
    changed(state, before) {
      const differs = ([name, value]) => value !== before[name];
      if (Object.entries(choices(state)).some(differs)) saved.write(choices(state));
      if (state.player !== before.player) linkTo(state.player);
    },
  });
  const act = {
    dispatch: page.dispatch,
    seek: context.seek,
    ...controlsOf(matchId, page.dispatch),
  };
  linkTo(page.state.player);
  fill(root, h("div.world", {}, worldMap(page, signal), aside));

  let watching = false;
  return (view) => {
    if (live && !watching) watchLive(page, context, Boolean(view.foreign));
    watching = live;
    const steering = live && Boolean(operator.token) && !view.foreign;
    page.dispatch({ type: "view", view, steering });
  };
}
