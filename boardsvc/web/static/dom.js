// Building elements. A string always becomes a text node, so a client's text stays text.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replace an element's children. Lists are flattened; null, false and undefined are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  return element;
}

/** `h("a.button.primary", {href, onclick}, "text", child)` */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = build(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const drawnFrom = new WeakMap();

/** Fill an element only if `data` has changed, keeping the keyboard's place by `data-key`. */
export function redraw(element, data, draw) {
  const mark = JSON.stringify(data);
  if (drawnFrom.get(element) === mark) return;
  drawnFrom.set(element, mark);
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, draw(data));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Make a grid of buttons one tab stop, with the arrow keys moving inside it. */
export function arrowKeys(grid, columns) {
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  const rest = (on) => {
    for (const cell of grid.children) cell.tabIndex = cell === on ? 0 : -1;
  };
  rest(grid.firstElementChild);
  grid.addEventListener("focusin", (event) => rest(event.target));
  grid.addEventListener("keydown", (event) => {
    if (!(event.key in steps)) return;
    const cells = [...grid.children];
    cells[cells.indexOf(event.target) + steps[event.key]]?.focus();
    event.preventDefault();
  });
}

let toastTimer;

/** Say something that went wrong, for a few seconds. */
export function toast(problem) {
  if (problem?.name === "AbortError") return;
  const element = fill(document.getElementById("toast"), problem?.message ?? problem);
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 6000);
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const range = (length) => Array.from({ length }, (_, index) => index);
