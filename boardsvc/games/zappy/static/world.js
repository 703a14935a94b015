// A world as a GUI knows it: the sum of the lines that it was sent, in any dialect.

import { utf8 } from "../console/net.js";

export const RESOURCES = ["food", "linemate", "deraumere", "sibur", "mendiane", "phiras", "thystame"];
export const WINNING_SCORE = 48;
const NEWS_KEPT = 60;

const HANDLERS = {
  msz(world, [width, height]) {
    if (world.width) return;
    Object.assign(world, { width, height, piles: new Uint32Array(width * height * RESOURCES.length) });
  },
  bct(world, [x, y, ...counts]) {
    world.piles.set(counts, (y * world.width + x) * RESOURCES.length);
    world.ground++;
  },
  tna(world, _, words) {
    if (!world.teams.includes(utf8(words[0]))) world.teams.push(utf8(words[0]));
  },
  pnw(world, [number, x, y, facing, level], words) {
    world.players.set(number, { number, x, y, facing, level, team: utf8(words[5]), inventory: [] });
  },
  ppo: (world, [number, x, y, facing]) => world.change(number, { x, y, facing }),
  plv: (world, [number, level]) => world.change(number, { level }),
  pin: (world, [number, x, y, ...inventory]) => world.change(number, { x, y, inventory }),
  pbc(world, [number], words) {
    world.report("broadcast", number, utf8(words.slice(1).join(" ")));
  },
  pex: (world, [number]) => world.report("eject", number, "pushes the others off its tile"),
  pdi(world, [number]) {
    world.report("death", number, "is gone");
    world.players.delete(number);
  },
  enw: (world, [number, , x, y]) => world.eggs.set(number, { x, y }),
  ebo: (world, [number]) => world.eggs.delete(number),
  edi: (world, [number]) => world.eggs.delete(number),
  pic(world, [x, y, level, caster]) {
    world.rituals.push({ x, y, level, caster });
    world.report("ritual", caster, `begins a ritual for level ${level + 1}`);
  },
  pie(world, [x, y, succeeded]) {
    const index = world.rituals.findIndex((ritual) => ritual.x === x && ritual.y === y);
    if (index < 0) return;
    const [{ caster, level }] = world.rituals.splice(index, 1);
    world.report("ritual", caster, succeeded ? `reaches level ${level + 1}` : "fails its ritual");
  },
  smg: (world, _, words) => world.report("server", null, utf8(words.join(" "))),
  seg(world, _, words) {
    world.winner = utf8(words[0]);
  },
};

export class World {
  width = 0;
  height = 0;
  piles = new Uint32Array();
  /** Counts the changes to `piles`. */
  ground = 0;
  teams = [];
  players = new Map();
  eggs = new Map();
  rituals = [];
  news = [];
  newsCount = 0;
  winner = null;

  apply(line) {
    const [name, ...words] = line.split(" ");
    if (!Object.hasOwn(HANDLERS, name)) return;
    HANDLERS[name](this, words.map((word) => Number(word.replace("#", ""))), words);
  }

  copy() {
    return Object.assign(new World(), structuredClone(this));
  }

  pile(x, y) {
    const start = (y * this.width + x) * RESOURCES.length;
    return this.piles.subarray(start, start + RESOURCES.length);
  }

  levels(team) {
    const members = [...this.players.values()].filter((player) => player.team === team);
    return members.map((player) => player.level).sort((a, b) => b - a);
  }

  /** The levels of the team's six best, added up. */
  score(team) {
    return this.levels(team).slice(0, 6).reduce((sum, level) => sum + level, 0);
  }

  change(number, fields) {
    if (this.players.has(number)) Object.assign(this.players.get(number), fields);
  }

  report(type, number, text) {
    const { x, y } = this.players.get(number) ?? {};
    this.news.push({ id: this.newsCount++, type, number, text, x, y });
    if (this.news.length > NEWS_KEPT) this.news.shift();
  }
}
