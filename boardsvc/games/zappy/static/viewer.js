// Zappy in the console. A live world is watched as any GUI watches it, over the GUI wire.

import { fill, h, redraw, svg } from "../console/dom.js";
import { operator, persist, wire } from "../console/net.js";
import { Camera } from "./camera.js";
import { editTile, timeControls } from "./controls.js";
import { teamMark } from "./marks.js";
import { Painter } from "./painter.js";
import { chosenPanel, newsRows, plot, teamTable } from "./panels.js";
import { World } from "./world.js";

export { timeline } from "./timeline.js";
export const stylesheet = "viewer.css";

const FRAME_MS = 30;
const PANELS_MS = 200;

export function emblem() {
  const player = (team, x, y) => {
    const { shape, colour } = teamMark(team);
    return svg("path", { d: shape, fill: colour, stroke: "#fff", "stroke-width": 2, transform: `translate(${x} ${y}) scale(.8)` });
  };
  const ground = svg("rect", { width: 46, height: 46, rx: 10, fill: "#2f5d43" });
  return svg("svg", { viewBox: "0 0 46 46", "aria-hidden": "true" }, ground, player(0, 15, 15), player(1, 31, 31));
}

/** Gives `onWorld` a new world at each connection, and returns a call that sends a request. */
function watch({ matchId, signal }, onWorld) {
  const over = new AbortController();
  let send;
  const connect = (until, connected) => {
    const world = new World();
    const open = (write) => {
      connected();
      (send = write)("GRAPHIC\n");
    };
    const seat = ({ match }) => (match === matchId ? onWorld(world) : over.abort());
    const message = (line) => {
      if (!over.signal.aborted) world.apply(line);
      if (world.winner) over.abort();
    };
    return wire("zappy", "\n", { open, seat, message }, { signal: until });
  };
  persist(AbortSignal.any([signal, over.signal]), connect);
  return (line) => over.signal.aborted || send?.(line);
}

function describe(world, { player, x, y }) {
  if (player !== undefined || x === undefined) return { player: world.players.get(player) };
  const here = (things) => [...things.values()].filter((thing) => thing.x === x && thing.y === y);
  const players = here(world.players).map(({ number }) => number);
  return { tile: { x, y, pile: [...world.pile(x, y)], eggs: here(world.eggs).length, players } };
}

export function show(root, page) {
  const canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": "Map. Arrow keys choose a tile; + and - zoom." });
  const [clock, teams, progress, details, editor] = ["p.status", "div", "div", "div.panel", "div"].map((tag) => h(tag));
  const news = h("ol.news", { tabindex: 0, "aria-label": "Broadcasts and events" });
  const controls = page.live && operator.token && timeControls();
  let world = new World();
  let chosen = {};

  function chooseTile(x, y) {
    const inside = x >= 0 && y >= 0 && x < world.width && y < world.height;
    chosen = inside ? { x, y } : {};
    if (inside && controls) editTile(editor, x, y, world.pile(x, y));
    else fill(editor);
    drawPanels();
  }
  function choosePlayer(player) {
    chosen = { player };
    fill(editor);
    drawPanels();
  }
  function step(dx, dy) {
    if (!world.width) return;
    const from = world.players.get(chosen.player) ?? { x: -dx, y: -dy, ...chosen };
    chooseTile((from.x + dx + world.width) % world.width, (from.y + dy + world.height) % world.height);
    camera.reveal(chosen.x, chosen.y);
  }
  function drawPanels() {
    const standing = (name) => ({ name, levels: world.levels(name), won: name === world.winner });
    redraw(teams, world.teams.map(standing), teamTable);
    redraw(details, describe(world, chosen), (what) => chosenPanel(what, choosePlayer));
    redraw(news, world.news, newsRows);
  }

  const camera = new Camera(canvas, { pick: chooseTile, step });
  const painter = new Painter(canvas, camera);
  const zoomButton = (text, name, onclick) => h("button", { onclick, "aria-label": name }, text);
  fill(
    root,
    h(
      "div.world",
      {},
      h(
        "div.map",
        {},
        canvas,
        h(
          "div.zoom",
          {},
          zoomButton("+", "Zoom in", () => camera.zoom(1.4)),
          zoomButton("−", "Zoom out", () => camera.zoom(1 / 1.4)),
          zoomButton("□", "Show the whole map", () => camera.fit()),
        ),
      ),
      h(
        "aside.card.panel",
        {},
        [clock, controls?.element, teams],
        [h("h3", {}, "Six best levels, added up"), progress],
        [h("h3", {}, "Chosen"), details, editor],
        [h("h3", {}, "Broadcasts and events"), news],
      ),
    ),
  );

  let [painted, panelled] = [0, 0];
  requestAnimationFrame(function frame(now) {
    if (page.signal.aborted) return;
    requestAnimationFrame(frame);
    if (now - painted >= FRAME_MS) painter.paint(world, chosen, (painted = now));
    if (now - panelled >= PANELS_MS) {
      panelled = now;
      drawPanels();
    }
  });
  const ask = page.live && watch(page, (fresh) => (world = fresh));

  return (view) => {
    if (view.tick === undefined) return;
    world = view.world ?? world;
    const pace = view.paused ? "paused" : `${view.freq} a second`;
    clock.textContent = page.live ? `Tick ${view.tick}, ${pace}` : `Tick ${view.tick}`;
    redraw(progress, { points: view.progress ?? [], cursor: page.live ? undefined : view.tick }, plot);
    if (controls) controls.update(view);
    // Eating is not reported to GUIs.
    if (ask && world.players.has(chosen.player)) ask(`pin #${chosen.player}\n`);
    drawPanels();
  };
}
