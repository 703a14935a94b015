// What has happened to each player, told from the GUI lines and the server's `why` lines.

export const KINDS = {
  life: "Births and deaths",
  level: "Levels",
  ritual: "Rituals",
  broadcast: "Broadcasts",
  push: "Pushes",
  server: "Server",
};
// Broadcasts and pushes come so fast that they are counted apart, and never push out the rest.
const CHATTER = ["broadcast", "push"];
const SHOWN = { chatter: 30, other: 200 };
const KEPT = { chatterOfEach: 50, otherOfEachLiving: 200, other: 20000 };
const COMING = 2;
const DEATHS = {
  starved: "starved",
  disconnected: "disconnected",
  killed: "killed by the operator",
  dropped: "dropped by the operator",
};

/**
 * @typedef {object} Entry
 * @property {number} id
 * @property {number | undefined} tick Another server's stream has no ticks.
 * @property {string} kind
 * @property {number | null} player
 * @property {string} text
 * @property {string} [reason]
 * @property {boolean} [seen] Whether a GUI line told of it, as well as or in place of a `why`.
 */

const HANDLERS = {
  pnw(story, tick, { numbers: [number, x, y, , level], text }) {
    if (story.players.has(number) && !story.players.get(number).gone) return;
    const team = text(5).trim();
    story.players.set(number, { number, team, level });
    const how = story.joinedLate || level > 1 ? "appears in" : "is born into";
    story.tell(tick, "life", number, `${how} ${team}, on ${x}, ${y}`);
  },
  plv(story, tick, { numbers: [number, level] }) {
    const player = story.players.get(number);
    if (player?.level === level) return;
    if (player) player.level = level;
    story.tell(tick, "level", number, `reaches level ${level}`);
  },
  pfk: (story, tick, { numbers: [number] }) =>
    story.tell(tick, "life", number, "begins to lay an egg"),
  pbc: (story, tick, { numbers: [number], text }) => story.tell(tick, "broadcast", number, text(1)),
  pex: (story, tick, { numbers: [number] }) =>
    story.tell(tick, "push", number, "pushes the others off its tile"),
  smg: (story, tick, { text }) => story.tell(tick, "server", null, text(0)),
  pic(story, tick, { numbers: [x, y, level, ...numbers] }) {
    const players = numbers.filter((number) => story.players.has(number));
    story.began(`${x},${y}`, { level, players });
    const crowd = players.length > 1 ? `, as one of ${players.length}` : "";
    const text = `begins a ritual for level ${level + 1} on ${x}, ${y}${crowd}`;
    for (const number of players) story.tell(tick, "ritual", number, text);
  },
  pie(story, tick, { numbers: [x, y], words }) {
    const failed = ["0", "ko"].includes(words[2]);
    const ritual = story.ended(`${x},${y}`, failed);
    if (!ritual || !failed) return;
    for (const number of ritual.players.filter(story.lives)) {
      const hasRisen = story.players.get(number).level > ritual.level;
      if (!hasRisen) story.failed(tick, number, { seen: true });
    }
  },
  pdi: (story, tick, { numbers: [number] }) => story.lost(tick, number, {}),
  why(story, tick, { numbers: [number], words, text }) {
    if (words[1] === "ritual") story.failed(tick, number, { reason: text(2) });
    else story.lost(tick, number, { reason: DEATHS[words[2]] ?? text(2) });
  },
};

export class Story {
  /** @type {Entry[]} In the order of their ticks. */
  entries = [];
  /** Everyone who was ever seen, with the entry that tells of its end as `gone`. */
  players = new Map();
  /** Whether a player who is announced now may have been born before we came. */
  joinedLate = false;
  /** Whether `pie` lines come. The story that a server keeps has its reasons in their place. */
  hearsEnds = true;
  /** The running rituals of each tile, the oldest first. */
  #rituals = new Map();
  #told = 0;
  #trimAt = 2 * KEPT.other;

  /** `line` is as `readLine` gives it. */
  apply(tick, line) {
    if (Object.hasOwn(HANDLERS, line.name)) HANDLERS[line.name](this, tick, line);
  }

  lives = (number) => this.players.has(number) && !this.players.get(number).gone;

  began(tile, ritual) {
    if (this.hearsEnds) this.#rituals.set(tile, [...(this.#rituals.get(tile) ?? []), ritual]);
  }

  /** `pie` names no ritual. The oldest ends first, but a deserted one fails early. */
  ended(tile, failed) {
    const here = this.#rituals.get(tile) ?? [];
    const deserted = failed ? here.findIndex(({ players }) => !players.some(this.lives)) : -1;
    const [ritual] = here.splice(Math.max(0, deserted), 1);
    if (!here.length) this.#rituals.delete(tile);
    return ritual;
  }

  tell(tick, kind, player, text) {
    const entry = { id: this.#told++, tick, kind, player, text };
    this.entries.push(entry);
    return entry;
  }

  /** A `pie` and a `why` of the same tick tell of one failure, in either order. */
  failed(tick, number, facts) {
    const player = this.players.get(number) ?? {};
    const [fact] = Object.keys(facts);
    const same = player.failure && player.failure.tick === tick && !player.failure[fact];
    if (!same) player.failure = this.tell(tick, "ritual", number, "fails its ritual");
    Object.assign(player.failure, facts);
  }

  lost(tick, number, facts) {
    if (!this.players.has(number)) this.players.set(number, { number });
    const player = this.players.get(number);
    player.gone ??= this.tell(tick, "life", number, "is gone");
    Object.assign(player.gone, facts);
  }

  /** Those who had gone by that tick, the latest first. */
  goneBy(tick = Infinity) {
    const gone = [...this.players.values()].filter(({ gone }) => gone && !(gone.tick > tick));
    return gone.sort((a, b) => b.gone.id - a.gone.id);
  }

  /** The latest entries up to that tick, newest first, of one player or of all. */
  latest({ tick = Infinity, player = null, hidden }) {
    const room = { ...SHOWN };
    const found = [];
    for (let index = this.entries.length - 1; index >= 0 && room.other > 0; index--) {
      const entry = this.entries[index];
      if (entry.tick > tick || (player !== null && entry.player !== player)) continue;
      if (hidden.includes(entry.kind)) continue;
      if (room[CHATTER.includes(entry.kind) ? "chatter" : "other"]-- > 0) found.push(entry);
    }
    return found;
  }

  /** The next few entries after that tick, the furthest first, as they would come to be listed. */
  coming({ tick, player, hidden }) {
    const found = [];
    for (const entry of this.entries) {
      if (entry.tick <= tick || (player !== null && entry.player !== player)) continue;
      if (hidden.includes(entry.kind) || CHATTER.includes(entry.kind)) continue;
      if (found.unshift(entry) === COMING) break;
    }
    return found;
  }

  /**
   * Forget the oldest, so that a page may stay open on a world that never ends. A living player's
   * entries are pushed out only by its own.
   */
  trim() {
    if (this.entries.length < this.#trimAt) return;
    const counts = new Map();
    const wanted = ({ kind, player }) => {
      const [key, most] = !this.lives(player)
        ? [CHATTER.includes(kind), KEPT.other]
        : CHATTER.includes(kind)
          ? [`chatter of ${player}`, KEPT.chatterOfEach]
          : [player, KEPT.otherOfEachLiving];
      counts.set(key, (counts.get(key) ?? 0) + 1);
      return counts.get(key) <= most;
    };
    this.entries = this.entries.reverse().filter(wanted).reverse();
    for (const { number } of this.goneBy().slice(KEPT.other)) this.players.delete(number);
    this.#trimAt = this.entries.length + KEPT.other;
  }
}
