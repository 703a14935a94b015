// Painting a world on a canvas. All lengths are in tiles.

import { RESOURCE_MARKS, teamMarks } from "./marks.js";
import { RESOURCES } from "./world.js";

const DETAIL_FROM_PX = 14;
const COUNTS_FROM_PX = 70;
const RIPPLE_MS = 900;
const RIPPLES = 12;
const NUMBER_PX = 12;
const NUMBERS_A_LINE = 3;
const NUMBERS_A_TILE = 6;
const REACH = 0.36; // how far from a player's middle a click still means that player
const OVERVIEW_EVERY_MS = 500;
const MOST_PAINTED = 2000; // of eggs, and of rituals
// Round the edge of the tile, which leaves its middle to the players.
const SPOTS = [
  [0.15, 0.15],
  [0.5, 0.12],
  [0.85, 0.15],
  [0.12, 0.5],
  [0.88, 0.5],
  [0.15, 0.85],
  [0.5, 0.88],
];
const NOSE = new Path2D("M0-17L5-10H-5z");
const TURN = 2 * Math.PI;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Painter {
  #canvas;
  #camera;
  #pen;
  #places = new Map();
  #crowds = [];
  #ripples = [];
  #heard = Infinity;
  #overview = { image: null, ground: -1, at: -Infinity };

  constructor(canvas, camera) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#pen = canvas.getContext("2d");
  }

  /** The number of the player that was last painted at that point, if any. */
  playerAt(x, y) {
    const away = ([, place]) => Math.hypot(place[0] - x, place[1] - y);
    const near = [...this.#places].filter(
      (each) => away(each) <= Math.max(REACH, 6 / this.#camera.scale),
    );
    return near.sort((a, b) => away(a) - away(b))[0]?.[0];
  }

  /** @param {import("./watcher.js").Watcher} watcher */
  paint({ world, view, player, tile, camera: following }, now) {
    const [pen, camera] = [this.#pen, this.#camera];
    const { clientWidth, clientHeight } = this.#canvas;
    const [width, height] = [clientWidth, clientHeight].map((css) =>
      Math.round(css * devicePixelRatio),
    );
    if (this.#canvas.width !== width || this.#canvas.height !== height)
      Object.assign(this.#canvas, { width, height });
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    if (!world.width || !width) return;
    camera.frame(world);
    this.#placePlayers(world);
    if (following && this.#places.has(player)) camera.centreOn(...this.#places.get(player));
    const unit = camera.scale * devicePixelRatio;
    pen.setTransform(unit, 0, 0, unit, width / 2 - camera.x * unit, height / 2 - camera.y * unit);
    if (camera.scale >= DETAIL_FROM_PX) this.#tiles(world);
    else this.#fromAfar(world, now);
    for (const ritual of this.#inSight(world.rituals)) this.#ritual(ritual, now);
    for (const egg of this.#inSight(world.eggs)) this.#egg(egg);
    const northwards = view.northwards ?? world.northwards;
    this.#players(world, player, view.foreign ? northwards > 0 : view.like === "older");
    this.#broadcasts(world, now);
    if (tile) {
      Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2.5 / camera.scale });
      pen.strokeRect(tile.x, tile.y, 1, 1);
    }
  }

  #inSight(things) {
    const [left, top] = this.#camera.toMap(0, 0);
    const [right, bottom] = this.#camera.toMap(this.#canvas.clientWidth, this.#canvas.clientHeight);
    const shows = ({ x, y }) => x + 1 > left && x < right && y + 1 > top && y < bottom;
    return [...things.values()].filter(shows).slice(0, MOST_PAINTED);
  }

  #tiles(world) {
    const pen = this.#pen;
    const [left, top] = this.#camera.toMap(0, 0).map((edge) => Math.max(0, Math.floor(edge)));
    const [right, bottom] = this.#camera.toMap(this.#canvas.clientWidth, this.#canvas.clientHeight);
    pen.fillStyle = "#2f5d43";
    pen.fillRect(0, 0, world.width, world.height);
    for (let y = top; y < Math.min(world.height, bottom); y++) {
      for (let x = left; x < Math.min(world.width, right); x++) {
        pen.fillStyle = "#356849";
        if ((x + y) % 2) pen.fillRect(x, y, 1, 1);
        world.pile(x, y).forEach((count, resource) => {
          if (!count) return;
          const [across, down] = SPOTS[resource];
          const label = count > 1 && this.#camera.scale >= COUNTS_FROM_PX ? count : "";
          const radius = Math.min(0.12, 0.07 + count * 0.012);
          this.#stamp(RESOURCE_MARKS[resource], x + across, y + down, radius, label, "#111");
        });
      }
    }
  }

  /** One pixel a tile, lighter where more lies. */
  #fromAfar(world, now) {
    const { width, height, piles, ground } = world;
    if (this.#overview.ground !== ground && now - this.#overview.at > OVERVIEW_EVERY_MS) {
      const pixels = new ImageData(width, height);
      for (let tile = 0; tile < width * height; tile++) {
        let things = 0;
        for (let kind = 0; kind < RESOURCES.length; kind++)
          things += piles[tile * RESOURCES.length + kind];
        pixels.data.set([47 + things * 14, 93 + things * 12, 67 + things * 6, 255], tile * 4);
      }
      const image = new OffscreenCanvas(width, height);
      image.getContext("2d").putImageData(pixels, 0, 0);
      this.#overview = { image, ground, at: now };
    }
    this.#pen.imageSmoothingEnabled = false;
    this.#pen.drawImage(this.#overview.image, 0, 0);
  }

  #stamp({ path, colour }, x, y, radius, label, ink, facing) {
    const pen = this.#pen;
    pen.save();
    pen.translate(x, y);
    pen.scale(radius / 10, radius / 10);
    if (facing) {
      pen.save();
      pen.rotate(((facing - 1) * TURN) / 4);
      pen.fillStyle = "#fff";
      pen.fill(NOSE);
      pen.restore();
      Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2.5 });
      pen.stroke(path);
    }
    pen.fillStyle = colour;
    pen.fill(path);
    if (label) {
      Object.assign(pen, { fillStyle: ink, font: "bold 12px system-ui", textAlign: "center" });
      pen.fillText(label, 0, 4.5);
    }
    pen.restore();
  }

  #egg({ x, y }) {
    const pen = this.#pen;
    pen.beginPath();
    pen.ellipse(x + 0.84, y + 0.83, 0.08, 0.11, 0, 0, TURN);
    pen.fillStyle = "#fff4dc";
    pen.fill();
  }

  #ring(x, y, radius, colour, pixels) {
    const pen = this.#pen;
    pen.beginPath();
    pen.arc(x, y, radius, 0, TURN);
    Object.assign(pen, { strokeStyle: colour, lineWidth: pixels / this.#camera.scale });
    pen.stroke();
  }

  #ritual({ x, y }, now) {
    this.#ring(
      x + 0.5,
      y + 0.5,
      0.56 + (calm.matches ? 0 : Math.sin(now / 200) * 0.05),
      "#ffd84d",
      3,
    );
    this.#pen.fillStyle = "#ffd84d55";
    this.#pen.fill();
  }

  /** Those on one tile stand in a ring. */
  #placePlayers(world) {
    const places = new Map();
    const crowds = Map.groupBy(world.players.values(), ({ x, y }) => y * world.width + x);
    for (const crowd of crowds.values()) {
      crowd.forEach((player, index) => {
        const [spread, angle] = [crowd.length > 1 ? 0.24 : 0, (index * TURN) / crowd.length];
        const goal = [
          player.x + 0.5 + Math.cos(angle) * spread,
          player.y + 0.5 + Math.sin(angle) * spread,
        ];
        const was = this.#places.get(player.number) ?? goal;
        // A step glides; going round the edge of the world does not.
        const glides = !calm.matches && Math.hypot(goal[0] - was[0], goal[1] - was[1]) < 2.5;
        const [x, y] = glides ? goal.map((to, axis) => was[axis] + (to - was[axis]) * 0.35) : goal;
        places.set(player.number, [x, y, crowd.length > 1 ? 0.22 : 0.32]);
      });
    }
    this.#places = places;
    this.#crowds = [...crowds.values()].map((crowd) => crowd.map(({ number }) => number));
  }

  /** Where y grows northwards, as on the older reference, north is at the bottom. */
  #players(world, followed, northIsDown) {
    const marks = teamMarks(world.teams);
    const close = this.#camera.scale >= DETAIL_FROM_PX;
    for (const [number, [x, y, size]] of this.#places) {
      const { team, level, facing: heading } = world.players.get(number);
      const facing = northIsDown && heading % 2 ? 4 - heading : heading;
      const radius = Math.max(size, 3 / this.#camera.scale);
      this.#stamp(marks.get(team), x, y, radius, close ? level : "", "#fff", facing);
      if (number === followed) this.#ring(x, y, radius * 1.7, "#fff", 2.5);
    }
    if (close) for (const crowd of this.#crowds) this.#numbers(crowd, followed);
    else if (this.#places.has(followed)) this.#numbers([followed], followed);
  }

  /** Those of one tile are written together below them, and of one size at any zoom. */
  #numbers(crowd, followed) {
    const places = crowd.map((number) => this.#places.get(number));
    const x = places.reduce((sum, [across]) => sum + across, 0) / places.length;
    const y = Math.max(...places.map(([, down, size]) => down + size));
    const words = crowd
      .toSorted((one, other) => Number(other === followed) - Number(one === followed))
      .map((number) => `#${number}`);
    const unnamed = words.length - NUMBERS_A_TILE + 1;
    if (unnamed > 1) words.splice(-unnamed, unnamed, `+${unnamed}`);
    const pen = this.#pen;
    pen.save();
    pen.translate(x, y);
    pen.scale(1 / this.#camera.scale, 1 / this.#camera.scale);
    Object.assign(pen, {
      font: `bold ${NUMBER_PX}px system-ui`,
      textAlign: "center",
      lineJoin: "round",
    });
    Object.assign(pen, { fillStyle: "#fff", strokeStyle: "#16241d", lineWidth: 3 });
    for (let down = NUMBER_PX; words.length; down += NUMBER_PX) {
      const line = words.splice(0, NUMBERS_A_LINE).join(" ");
      pen.strokeText(line, 0, down);
      pen.fillText(line, 0, down);
    }
    pen.restore();
  }

  #broadcasts(world, now) {
    const fresh = world.shouts.filter(({ id }) => id >= this.#heard);
    this.#heard = world.shoutCount;
    this.#ripples = [...this.#ripples, ...fresh.map(({ x, y }) => ({ x, y, began: now }))]
      .filter(({ began }) => now - began < RIPPLE_MS)
      .slice(-RIPPLES);
    for (const { x, y, began } of this.#ripples) {
      const age = (now - began) / RIPPLE_MS;
      this.#ring(
        x + 0.5,
        y + 0.5,
        calm.matches ? 0.7 : 0.4 + age * 1.6,
        `rgb(255 255 255 / ${0.7 * (1 - age)})`,
        2,
      );
    }
  }
}
