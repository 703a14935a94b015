// The player's rack: two rows of twelve, arranged by dragging, or by choosing a tile and a slot.

import { arrowKeys, h, range, redraw } from "../console/dom.js";
import { spoken, tile } from "./tiles.js";

const ROW = 12;
const DRAG_FROM_PX = 6;

export class Rack {
  #slots = Array(2 * ROW).fill(null);
  #chosen = null;
  #okey;
  #onChange;

  /** A tile that is dragged out onto `.seat.south` is given to `onThrow`, as the chosen one. */
  constructor(onChange, onThrow) {
    this.#onChange = onChange;
    const slot = (index) =>
      h("button.slot", {
        onclick: () => this.#click(index),
        onpointerdown: (event) => this.#drag(event, index, onThrow),
      });
    this.element = h("div.rack", { role: "group", "aria-label": "Your rack" }, range(2 * ROW).map(slot));
    arrowKeys(this.element, ROW);
  }

  get chosen() {
    return this.#slots[this.#chosen] ?? null;
  }

  /** The two rows, as they would be with the chosen tile thrown. */
  get kept() {
    const slots = this.#slots.with(this.#chosen, null);
    return [slots.slice(0, ROW), slots.slice(ROW)];
  }

  /** Hold exactly these tiles, leaving those that are here already where the player put them. */
  hold(slots, okey) {
    const wanted = slots.filter(Boolean);
    const fresh = !this.#slots.some(Boolean);
    this.#okey = okey;
    if (fresh) this.#slots = range(2 * ROW).map((index) => slots[index] ?? null);
    this.#slots = this.#slots.map((name) => wanted.includes(name) && wanted.splice(wanted.indexOf(name), 1)[0] || null);
    for (const name of wanted) this.#slots[this.#slots.indexOf(null)] = name;
    this.#changed(null);
  }

  add(name) {
    const index = this.#slots.lastIndexOf(null);
    this.#slots[index] = name;
    this.#changed(null);
  }

  sort(order) {
    const names = this.#slots.filter(Boolean).sort(order);
    const half = Math.ceil(names.length / 2);
    const row = (part) => range(ROW).map((index) => part[index] ?? null);
    this.#slots = [...row(names.slice(0, half)), ...row(names.slice(half))];
    this.#changed(null);
  }

  replace(rows) {
    this.#slots = rows.flat();
    this.#changed(null);
  }

  #click(index) {
    if (this.#chosen === null) this.#changed(this.#slots[index] ? index : null);
    else this.#swap(this.#chosen, index);
  }

  #swap(from, to) {
    [this.#slots[from], this.#slots[to]] = [this.#slots[to], this.#slots[from]];
    this.#changed(null);
  }

  #drag(start, index, onThrow) {
    const dragged = this.element.children[index].firstElementChild;
    if (!dragged) return;
    const gesture = new AbortController();
    const on = (type, listener) => addEventListener(type, listener, { signal: gesture.signal });
    const end = () => {
      gesture.abort();
      dragged.classList.remove("dragged");
      dragged.style.translate = "";
    };
    on("pointermove", ({ clientX, clientY }) => {
      const [x, y] = [clientX - start.clientX, clientY - start.clientY];
      if (Math.hypot(x, y) > DRAG_FROM_PX) dragged.classList.add("dragged");
      if (dragged.matches(".dragged")) dragged.style.translate = `${x}px ${y}px`;
    });
    on("pointercancel", end);
    on("pointerup", ({ clientX, clientY }) => {
      const under = dragged.matches(".dragged") && document.elementFromPoint(clientX, clientY);
      end();
      if (!under) return;
      const to = [...this.element.children].indexOf(under.closest(".slot"));
      if (to >= 0) this.#swap(index, to);
      else if (under.closest(".seat.south")) {
        this.#changed(index);
        onThrow();
      }
    });
  }

  #changed(chosen) {
    this.#chosen = chosen;
    [...this.element.children].forEach((slot, index) => {
      const name = this.#slots[index];
      slot.ariaPressed = index === chosen;
      slot.ariaLabel = name ? spoken(name, this.#okey) : "Empty slot";
      redraw(slot, name, () => name && tile(name, this.#okey));
    });
    this.#onChange();
  }
}
