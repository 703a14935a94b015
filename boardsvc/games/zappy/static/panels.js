// What stands beside the map: the teams, the players, the chosen tile, and the events.

import { h } from "../console/dom.js";
import { problemLine } from "../console/parts.js";
import { tileEditor, timeControls } from "./controls.js";
import { RESOURCE_MARKS, swatch, teamMarks } from "./marks.js";
import { plot } from "./plot.js";
import { KINDS } from "./story.js";
import { RESOURCES } from "./world.js";

const FACINGS = { 1: "north", 2: "east", 3: "south", 4: "west" };
const LISTED = { living: 200, gone: 50, onTile: 24 };

/** @typedef {import("./watcher.js").Watcher} Watcher */

/** @param {Watcher} watcher */
export function drawPanels(watcher, act) {
  const { view, world, story, live, steering, player, tile } = watcher;
  const cursor = live ? undefined : view.tick;
  const gone = story.goneBy(cursor);
  const byTeam = teamMarks(world.teams);
  const marks = [...byTeam.values()];
  const button = (each) => playerButton(each, byTeam.get(each.team), player, act);
  const section = (title, ...content) =>
    h("section.panel", { "data-key": title, "aria-label": title }, h("h3", {}, title), content);
  return [
    h("p.status", {}, clock(watcher)),
    problemLine(watcher.problem),
    section("Events", events(watcher, cursor, act), filters(watcher, act)),
    tile && section("Tile", chosenTile(watcher, button), steering && tileEditor(watcher, act)),
    section("Players", playerList(watcher, gone, button, act)),
    player !== null && section("Following", followed(watcher, gone, act)),
    teamTable(world, marks),
    steering && timeControls(view, act),
    pace(view),
    otherParts(view),
    view.progress &&
      section("Six best levels, added up", plot({ points: view.progress, cursor, marks })),
  ];
}

/** Another server tells neither its ticks nor that it is paused, so neither is claimed. */
function clock({ view: { tick, paused, freq, server }, live }) {
  if (server)
    return `The world of ${server}${live && freq ? `, set to ${freq} ticks a second` : ""}`;
  if (tick === undefined) return "";
  if (!live) return `Tick ${tick}`;
  return `Tick ${tick}, ${paused ? "paused" : `${freq} a second`}`;
}

/** A long world is recorded as several matches. */
function otherParts({ follows, sequel }) {
  const part = (text, id) =>
    id && h("p", {}, text, h("a", { href: `#/match/${id}` }, `match ${id}`), ".");
  return [part("This world comes from ", follows), part("It goes on in ", sequel)];
}

/** What a `turbo` or `lockstep` clock has to say. */
function pace({ clock: kind, held_back: slowest, not_repeatable_because: cause }) {
  if (kind === "real") return [];
  const share = ({ player, share }) => `#${player} (${Math.round(share * 100)}% of the time)`;
  return [
    slowest?.length > 0 &&
      h("p.muted", {}, `The clock waits for ${slowest.map(share).join(", ")}.`),
    cause && h("p.notice", {}, `This world cannot be repeated: ${cause}.`),
  ];
}

function teamTable(world, marks) {
  const row = (levels, index) => {
    const name = world.teams[index];
    return h(
      "tr",
      {},
      h(
        "td",
        {},
        swatch(marks[index]),
        " ",
        name,
        name === world.winner && h("strong", {}, " wins"),
      ),
      h("td", {}, levels.length),
      h("td.levels", {}, levels.slice(0, 6).join(" ")),
    );
  };
  const heads = ["Team", "Players", "Best levels"].map((text) => h("th", {}, text));
  return h("table", {}, h("tr", {}, heads), world.levels().map(row));
}

function playerButton({ number, gone }, mark, player, act) {
  const attributes = {
    class: gone && "gone",
    "aria-label": `Player ${number}${gone ? ", gone" : ""}`,
    "aria-pressed": String(number === player),
    "data-key": number,
    onclick: () => act.dispatch({ type: "follow", player: number }),
  };
  return h("button.player", attributes, mark && swatch(mark), ` #${number}`);
}

/** The newest are listed, since one's own player has usually just joined. */
function playerList(watcher, gone, button, act) {
  const { players } = watcher.world;
  const living = [...players.values()].slice(-LISTED.living);
  const dead = gone.filter(({ number }) => !players.has(number)).slice(0, LISTED.gone);
  if (!living.length && !dead.length) return h("p.muted", {}, "Nobody has joined yet.");
  const onsubmit = (event) => {
    event.preventDefault();
    act.dispatch({ type: "follow", player: Number(event.currentTarget.elements[0].value) });
  };
  const field = h("input", {
    type: "number",
    min: 0,
    required: true,
    "aria-label": "Player's number",
  });
  const unlisted = players.size > LISTED.living || gone.length > LISTED.gone;
  return [
    h("div.players", {}, [...living, ...dead].map(button)),
    unlisted && h("form.actions", { onsubmit }, field, h("button", {}, "Follow by number")),
    watcher.player === null && h("p.muted", {}, "Choose a player to follow, or click a tile."),
  ];
}

function counts(values) {
  const item = (name, index) =>
    h(
      "li",
      { class: !values[index] && "muted" },
      swatch(RESOURCE_MARKS[index]),
      ` ${name} `,
      h("b", {}, values[index]),
    );
  return h("ul.counts", {}, RESOURCES.map(item));
}

function check(label, checked, onchange) {
  const box = { type: "checkbox", checked, onchange: ({ target }) => onchange(target.checked) };
  return h("label.check", { "data-key": label }, h("input", box), label);
}

function followed({ world, player, camera }, gone, act) {
  const alive = world.players.get(player);
  const dead = gone.find(({ number }) => number === player);
  const name = h("strong", {}, `Player ${player}`);
  const stop = h(
    "button.quiet",
    { onclick: () => act.dispatch({ type: "follow", player: null }) },
    "Stop following",
  );
  if (!alive) {
    const fate = dead ? ` ${told(dead.gone)}` : " is not in the world";
    return [h("p", {}, name, fate, "."), h("div.heading", {}, stop)];
  }
  const { team, level, x, y, facing, inventory } = alive;
  return [
    h("p", {}, name, ` of ${team}, level ${level}, on ${x}, ${y}, facing ${FACINGS[facing]}`),
    h(
      "div.heading",
      {},
      check("Camera follows", camera, (on) => act.dispatch({ type: "camera", on })),
      stop,
    ),
    inventory ? counts(inventory) : h("p.muted", {}, "The server has not told what it carries."),
  ];
}

function chosenTile({ world, tile }, button) {
  const here = (things) => [...things.values()].filter(({ x, y }) => x === tile.x && y === tile.y);
  const eggs = here(world.eggs).length;
  const players = here(world.players).slice(0, LISTED.onTile);
  return [
    h("p", {}, h("strong", {}, `Tile ${tile.x}, ${tile.y}`), eggs > 0 && `, eggs: ${eggs}`),
    counts(world.pile(tile.x, tile.y)),
    h("div.players", {}, players.map(button)),
  ];
}

function filters({ player, onlyPlayer, hidden }, { dispatch }) {
  const ofKind = ([kind, label]) =>
    check(label, !hidden.includes(kind), (on) => dispatch({ type: "kind", kind, on }));
  const only = (on) => dispatch({ type: "only-player", on });
  return h(
    "div.filters",
    {},
    player !== null && check(`Only player ${player}`, onlyPlayer, only),
    Object.entries(KINDS).map(ofKind),
  );
}

const told = ({ text, reason }) => (reason ? `${text}: ${reason}` : text);

/** In a replay, each leads to its moment, and the next few are listed too. */
function events({ story, player, onlyPlayer, hidden, view, live }, tick, act) {
  const chosen = { tick, hidden, player: onlyPlayer ? player : null };
  function row(entry) {
    const words = [
      h("span.id", { title: "Tick" }, entry.tick),
      h(
        "span",
        {},
        h("b", {}, entry.player === null ? "Server: " : `#${entry.player} `),
        entry.kind === "broadcast" ? h("q", {}, entry.text) : told(entry),
      ),
    ];
    const onclick = () => act.seek(view.positionOf(entry.tick));
    return h(
      `li.${entry.kind}${entry.tick > tick ? ".coming" : ""}`,
      { "data-key": entry.id },
      live ? h("div", {}, words) : h("button", { onclick, title: "Go to this moment" }, words),
    );
  }
  const entries = [...(live ? [] : story.coming(chosen)), ...story.latest(chosen)];
  const rows = entries.length ? entries.map(row) : h("p.muted", {}, "Nothing to tell.");
  return h("ol.news", { tabindex: 0, "aria-label": "What happened, newest first" }, rows);
}
