// A world as a GUI knows it: the sum of the lines that it was sent. It changes in place, as a fast
// world sends tens of thousands of lines a second.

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
const NORTH = 1;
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
    world.players.set(number, { number, x, y, facing, level, team, inventory: null });
  },
  ppo: (world, { numbers: [number, x, y, facing] }) => world.move(number, { x, y, facing }),
  plv: (world, { numbers: [number, level] }) => world.change(number, { level }),
  pin: (world, { numbers: [number, x, y, ...inventory] }) =>
    world.move(number, { x, y, inventory }),
  pbc(world, { numbers: [number] }) {
    const { x, y } = world.players.get(number) ?? {};
    world.shouts.push({ id: world.shoutCount++, x, y });
    if (world.shouts.length > SHOUTS_KEPT) world.shouts.shift();
  },
  pdi: (world, { numbers: [number] }) => world.players.delete(number),
  enw: (world, { numbers: [number, , x, y] }) => world.eggs.set(number, { x, y }),
  ebo: (world, { numbers: [number] }) => world.eggs.delete(number),
  edi: (world, { numbers: [number] }) => world.eggs.delete(number),
  pic(world, { numbers: [x, y] }) {
    const count = (world.rituals.get(`${x},${y}`)?.count ?? 0) + 1;
    world.rituals.set(`${x},${y}`, { x, y, count });
  },
  pie(world, { numbers: [x, y] }) {
    const here = world.rituals.get(`${x},${y}`);
    if (here && !--here.count) world.rituals.delete(`${x},${y}`);
  },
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
  /** The tiles that have rituals, each with their count. */
  rituals = new Map();
  /** Of the steps north or south, how many more showed that y grows northwards than southwards. */
  northwards = 0;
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

  /** By team, in the teams' order: its players' levels, the highest first. */
  levels() {
    const members = Map.groupBy(this.players.values(), ({ team }) => team);
    const levelsOf = (team) => (members.get(team) ?? []).map(({ level }) => level);
    return this.teams.map((team) => levelsOf(team).sort((a, b) => b - a));
  }

  /** By team: the levels of its six best, added up. */
  scores() {
    return this.levels().map((levels) => levels.slice(0, 6).reduce((sum, each) => sum + each, 0));
  }

  /** No line says which way y grows on a server, but each step north or south shows it. */
  move(number, to) {
    const from = this.players.get(number);
    const { facing = from?.facing } = to;
    if (from?.x === to.x && from.facing === facing && facing % 2 && this.height > 2) {
      const down = (to.y - from.y + this.height) % this.height;
      const step = Number(down === 1) - Number(down === this.height - 1);
      this.northwards += facing === NORTH ? step : -step;
    }
    this.change(number, to);
  }

  addTeam(name) {
    if (!this.teams.includes(name)) this.teams.push(name);
  }

  change(number, fields) {
    if (this.players.has(number)) Object.assign(this.players.get(number), fields);
  }
}
