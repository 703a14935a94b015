// How a page runs: messages go through a pure `reduce`, and `draw` turns the state into elements.

import { h, patch } from "./dom.js";
import { t } from "./language.js";

export { remembered } from "./storage.js";

/**
 * Draw `initial` into `root`, and draw again after each message, until `signal` aborts.
 *
 * `reduce(state, message)` returns the next state, and does nothing else. `draw(state)` returns
 * elements. `changed(state, before)` is for what is not drawing, such as saving.
 *
 * When the focused element goes or is disabled, the focus moves to the element marked `data-next`,
 * as soon as there is one. A double click is one click, except on a button marked `data-repeats`.
 *
 * @template State
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {{
 *   initial: State,
 *   reduce: (state: State, message: any) => State,
 *   draw: (state: State) => any,
 *   changed?: (state: State, before: State) => void,
 * }} page
 * @returns {{readonly state: State, dispatch: (message: any) => void}}
 */
export function runPage(root, signal, { initial, reduce, draw, changed }) {
  let state = initial;
  let drawn;

  function render() {
    if (signal.aborted || drawn === state) return;
    drawn = state;
    const hadFocus = root.contains(document.activeElement);
    patch(root, draw(state));
    keepFocus(root, hadFocus);
  }

  function dispatch(message) {
    if (signal.aborted) return;
    const before = state;
    state = reduce(state, message);
    if (state === before) return;
    queueMicrotask(render);
    changed?.(state, before);
  }

  root.tabIndex = -1;
  root.addEventListener("click", ignoreSecondClick, { capture: true, signal });
  queueMicrotask(render); // after the caller has the result, which its `draw` may use
  return {
    get state() {
      return state;
    },
    dispatch,
  };
}

function keepFocus(root, hadFocus) {
  const focused = document.activeElement;
  const nowhere = focused === document.body || focused === root || focused.matches("main");
  if (!nowhere && !(hadFocus && focused.matches(":disabled"))) return;
  const next = root.querySelector("[data-next]:not(:disabled)") ?? (hadFocus ? root : null);
  next?.focus({ preventScroll: true });
}

function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button:not([data-repeats]), a.button")) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Ask before something that cannot be undone. `action` labels the button that agrees.
 * The question is withdrawn, as a no, when `signal` aborts.
 *
 * @param {string} question
 * @param {string} action
 * @param {AbortSignal} [signal]
 * @returns {Promise<boolean>}
 */
export const ask = async (question, action, signal) =>
  (await choose(question, [[action, true]], signal)) ?? false;

/**
 * As `ask`, with a button for each [label, value]. It gives that value, or undefined for Cancel.
 *
 * @param {string} question
 * @param {any[][]} choices
 * @param {AbortSignal} [signal]
 */
export function choose(question, choices, signal) {
  let chosen;
  const answer = (value) => () => {
    chosen = value;
    dialog.close();
  };
  const dialog = h(
    "dialog.card",
    { "aria-label": question },
    h("p", {}, question),
    h(
      "div.actions",
      {},
      h("button", { autofocus: true, onclick: answer() }, t("Cancel")),
      choices.map(([label, value]) => h("button.danger", { onclick: answer(value) }, label)),
    ),
  );
  dialog.addEventListener("click", ignoreSecondClick, { capture: true });
  signal?.addEventListener("abort", answer());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(chosen);
    });
  });
}

let leavingQuestion = () => "";

/**
 * While `question()` returns a sentence, leaving the page asks first: by a link, Back, a reload
 * or closing the tab. For the last two the browser shows its own words.
 */
export function askBeforeLeaving(signal, question) {
  leavingQuestion = () => (signal.aborted ? "" : question());
  const onUnload = (event) => leavingQuestion() && event.preventDefault();
  addEventListener("beforeunload", onUnload, { signal });
}

/** The question that must be answered before the present page is left, if there is one. */
export const questionBeforeLeaving = () => leavingQuestion();
