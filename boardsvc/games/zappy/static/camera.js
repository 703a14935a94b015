// Which part of the map a canvas shows, and the pointer and keys that change that.

const CLOSEST = 140;
const FOLLOWING_FROM = 40;
const DRAG_FROM_PX = 5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Camera {
  /** The size of a tile in pixels, and the map position at the canvas's centre. */
  scale = 1;
  x = 0;
  y = 0;
  #canvas;
  #map = { width: 1, height: 1 };
  #moved = false;

  /**
   * `on.aim(x, y)` is a press on the map, and its result is given to `on.pick` if the press proves
   * to be a click. `on.step(dx, dy)` is an arrow key, and `on.steer()` any choice of what is shown.
   */
  constructor(canvas, on) {
    this.#canvas = canvas;
    this.#followPointers(on);
    const wheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY);
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
    canvas.addEventListener("keydown", (event) => {
      const closer = () => this.zoom(1.3);
      const whole = () => {
        on.steer();
        this.fit();
      };
      const keys = { "+": closer, "=": closer, "-": () => this.zoom(1 / 1.3), 0: whole };
      const action = ARROWS[event.key] ? () => on.step(...ARROWS[event.key]) : keys[event.key];
      if (!action || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    });
  }

  get #whole() {
    const { clientWidth, clientHeight } = this.#canvas;
    return 0.96 * Math.min(clientWidth / this.#map.width, clientHeight / this.#map.height);
  }

  /** Show all of the map, unless the user has chosen otherwise. */
  frame({ width, height }) {
    this.#map = { width, height };
    if (!this.#moved) this.fit();
  }

  fit() {
    this.#moved = false;
    [this.scale, this.x, this.y] = [this.#whole, this.#map.width / 2, this.#map.height / 2];
  }

  toMap(left, top) {
    const { clientWidth, clientHeight } = this.#canvas;
    return [
      this.x + (left - clientWidth / 2) / this.scale,
      this.y + (top - clientHeight / 2) / this.scale,
    ];
  }

  zoom(factor, left = this.#canvas.clientWidth / 2, top = this.#canvas.clientHeight / 2) {
    const [x, y] = this.toMap(left, top);
    this.scale = Math.max(
      this.#whole / 2,
      Math.min(Math.max(CLOSEST, this.#whole), this.scale * factor),
    );
    const [nowX, nowY] = this.toMap(left, top);
    this.#pan(x - nowX, y - nowY);
  }

  /** Keep a moving point in the middle. From the whole map, come close enough to read it. */
  centreOn(x, y) {
    if (!this.#moved) this.scale = Math.max(this.scale, FOLLOWING_FROM);
    this.#pan(x - this.x, y - this.y);
  }

  /** Pan just far enough to show that tile. */
  reveal(x, y) {
    const [left, top] = this.toMap(0, 0);
    const [right, bottom] = this.toMap(this.#canvas.clientWidth, this.#canvas.clientHeight);
    const beyond = (at, low, high) => Math.min(0, at - low) + Math.max(0, at + 1 - high);
    const [dx, dy] = [beyond(x, left, right), beyond(y, top, bottom)];
    if (dx || dy) this.#pan(dx, dy);
  }

  #pan(dx, dy) {
    this.#moved = true;
    this.x = Math.max(0, Math.min(this.#map.width, this.x + dx));
    this.y = Math.max(0, Math.min(this.#map.height, this.y + dy));
  }

  #followPointers(on) {
    const canvas = this.#canvas;
    const pointers = new Map();
    const spread = () => {
      const [a, b] = pointers.values();
      return Math.hypot(a[0] - b[0], a[1] - b[1]);
    };
    let travelled, aimed;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      travelled = pointers.size > 1 ? Infinity : 0;
      aimed = on.aim(...this.toMap(event.offsetX, event.offsetY));
    });
    canvas.addEventListener("pointermove", ({ pointerId, offsetX, offsetY }) => {
      if (!pointers.has(pointerId)) return;
      const [left, top] = pointers.get(pointerId);
      const before = pointers.size === 2 && spread();
      pointers.set(pointerId, [offsetX, offsetY]);
      travelled += Math.hypot(offsetX - left, offsetY - top);
      if (before) return this.zoom(spread() / before);
      if (travelled <= DRAG_FROM_PX) return;
      on.steer();
      this.#pan((left - offsetX) / this.scale, (top - offsetY) / this.scale);
    });
    canvas.addEventListener("pointerup", (event) => {
      pointers.delete(event.pointerId);
      if (travelled <= DRAG_FROM_PX) on.pick(aimed);
    });
    canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  }
}
