// A world as a GUI knows it: the sum of the lines that it was sent. It changes in place, as a fast
// world sends tens of thousands of lines a second.

import { takeRitual } from "./lines.js";

export const RESOURCES = [
  "food",
  "linemate",
  "deraumere",
  "sibur",
  "mendiane",
  "phiras",
  "thystame",
];
export const WINNING_SCORE = 48;
const SHOUTS_KEPT = 12;
const MOST_TILES = 1 << 22;

const HANDLERS = {
  msz(world, { numbers: [width, height] }) {
    if (world.width || !(width > 0 && height > 0 && width * height <= MOST_TILES)) return;
    const piles = new Uint32Array(width * height * RESOURCES.length);
    Object.assign(world, { width, height, piles });
  },
  bct(world, { numbers: [x, y, ...counts] }) {
    if (!world.contains(x, y)) return;
    world.pile(x, y).set(counts.slice(0, RESOURCES.length));
    world.ground++;
  },
  tna: (world, { text }) => world.addTeam(text(0).trim()),
  pnw(world, { numbers: [number, x, y, facing, level], text }) {
    const team = text(5).trim();
    world.addTeam(team);
    world.players.set(number, { number, x, y, facing, level, team, inventory: [] });
  },
  ppo: (world, { numbers: [number, x, y, facing] }) => world.change(number, { x, y, facing }),
  plv: (world, { numbers: [number, level] }) => world.change(number, { level }),
  pin: (world, { numbers: [number, x, y, ...inventory] }) =>
    world.change(number, { x, y, inventory }),
  pbc(world, { numbers: [number] }) {
    const { x, y } = world.players.get(number) ?? {};
    world.shouts.push({ id: world.shoutCount++, x, y });
    if (world.shouts.length > SHOUTS_KEPT) world.shouts.shift();
  },
  pdi: (world, { numbers: [number] }) => world.players.delete(number),
  enw: (world, { numbers: [number, , x, y] }) => world.eggs.set(number, { x, y }),
  ebo: (world, { numbers: [number] }) => world.eggs.delete(number),
  edi: (world, { numbers: [number] }) => world.eggs.delete(number),
  pic: (world, { numbers: [x, y] }) => world.rituals.push({ x, y }),
  pie: (world, { numbers: [x, y] }) => takeRitual(world.rituals, x, y),
  seg(world, { text }) {
    world.winner = text(0).trim();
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
  /** Where the latest broadcasts came from. */
  shouts = [];
  shoutCount = 0;
  winner = null;

  /** `line` is as `readLine` gives it. */
  apply(line) {
    if (Object.hasOwn(HANDLERS, line.name)) HANDLERS[line.name](this, line);
  }

  copy() {
    return Object.assign(new World(), structuredClone(this));
  }

  contains(x, y) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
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
    const best = this.levels(team).slice(0, 6);
    return best.reduce((sum, level) => sum + level, 0);
  }

  addTeam(name) {
    if (!this.teams.includes(name)) this.teams.push(name);
  }

  change(number, fields) {
    if (this.players.has(number)) Object.assign(this.players.get(number), fields);
  }
}
