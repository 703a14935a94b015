// Building elements. A string always becomes a text node, so a client's text stays text.

/** Each element's listeners by event type. `patch` swaps them without touching the element. */
const listeners = new WeakMap();
/** The user changes these, so `patch` leaves them as they are. */
const USERS_ATTRIBUTES = ["open", "tabindex"];
/** What the user enters stands, until a page draws another value than it drew before. */
const FORM_PROPERTIES = ["value", "checked"];

function relay(event) {
  return listeners.get(event.currentTarget)[event.type]?.call(event.currentTarget, event);
}

function listen(element, byType) {
  listeners.set(element, byType);
  for (const type of Object.keys(byType)) element.addEventListener(type, relay);
}

function setAttribute(element, name, value) {
  // The security policy refuses the attribute, and allows the property.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

function build(element, attributes, children) {
  const byType = {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) byType[name.slice(2)] = value;
    else setAttribute(element, name, value === true ? "" : value);
  }
  listen(element, byType);
  return fill(element, children);
}

/** Replace an element's children. Lists are flattened; null, false and undefined are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  return element;
}

/** `h("a.button.primary", {href, onclick}, "text", child)` */
export function h(selector, attributes, ...children) {
  const [tag, ...fixed] = selector.split(".");
  const names = [...fixed, attributes?.class].filter(Boolean).join(" ");
  return build(document.createElement(tag), { ...attributes, class: names || null }, children);
}

export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** An old node stands in for a new one with the same tag, first class and `data-key`. */
const identity = (node) => `${node.nodeName} ${node.classList?.[0]} ${node.dataset?.key}`;

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name) || USERS_ATTRIBUTES.includes(name)) continue;
    if (value === null) old.removeAttribute(name);
    else setAttribute(old, name, value);
    if (FORM_PROPERTIES.includes(name) && old[name] !== fresh[name]) old[name] = fresh[name];
  }
  listen(old, listeners.get(fresh) ?? {});
  updateChildren(old, [...fresh.childNodes]);
}

function updateChildren(parent, children) {
  const unused = Map.groupBy([...parent.childNodes], identity);
  const wanted = children.map((fresh) => {
    const old = unused.get(identity(fresh))?.shift();
    if (old) update(old, fresh);
    return old ?? fresh;
  });
  for (const node of [...unused.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * As `fill`, but elements that are still wanted are changed in place. They keep the focus, their
 * scrolling, what was typed in them, and a click that has begun.
 */
export function patch(element, ...children) {
  updateChildren(element, [...fill(document.createDocumentFragment(), children).childNodes]);
}

/**
 * Attributes that make a grid of buttons one tab stop, with the arrow keys moving inside it.
 * Give its first button a `tabindex` of 0, and the others -1.
 */
export function gridKeys(columns) {
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  return {
    onfocusin({ currentTarget, target }) {
      for (const cell of currentTarget.children) cell.tabIndex = cell === target ? 0 : -1;
    },
    onkeydown(event) {
      if (!(event.key in steps)) return;
      const cells = [...event.currentTarget.children];
      cells[cells.indexOf(event.target) + steps[event.key]]?.focus();
      event.preventDefault();
    },
  };
}

let toastTimer;

/** Say something that went wrong, for a few seconds. */
export function toast(problem) {
  if (problem?.name === "AbortError") return;
  const element = fill(document.getElementById("toast"), problem?.message ?? problem);
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.toggleAttribute("hidden", true), 6000);
}

/** The names whose values are true, for a `class` attribute. */
export const classes = (marks) =>
  Object.keys(marks)
    .filter((name) => marks[name])
    .join(" ");

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const range = (length) => Array.from({ length }, (_, index) => index);
