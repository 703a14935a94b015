// The operator's forms.

import { h } from "../dom.js";
import { problemLine } from "../parts.js";
import { plainly } from "./parts.js";

export const MAX_NAME = 32;

export const field = (label, control) => h("label", { "data-key": label }, label, control);

export const textInput = (name, attributes) =>
  h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });

export const nameInput = (attributes) =>
  textInput("name", { required: true, maxlength: MAX_NAME, ...attributes });

/** Each option is [value, text]. */
export const select = (attributes, chosen, options) =>
  h(
    "select",
    { ...attributes, value: chosen },
    options.map(([value, text]) =>
      h("option", { value, selected: value === chosen, "data-key": value }, text),
    ),
  );

export const checkbox = (label, checked, change) =>
  h("input", {
    type: "checkbox",
    "aria-label": label,
    checked,
    onchange: ({ target }) => change(target.checked),
  });

/** `send(fields, form)` is called in place of the browser's own submission. */
export function form(selector, send, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    send(Object.fromEntries(new FormData(event.currentTarget)), event.currentTarget);
  };
  return h(selector, { onsubmit }, content);
}

/** Run `work`, one at a time. The sentence that it gives, or its failure, becomes `said`. */
export async function attempt(page, work) {
  if (page.state.busy) return;
  page.dispatch({ busy: true, said: null });
  const said = await work().then(
    (text) => text && { text },
    (error) => ({ problem: plainly(error) }),
  );
  page.dispatch({ busy: false, said });
}

export const answer = ({ said }) =>
  said && (problemLine(said.problem) ?? h("p.done", { role: "status" }, said.text));
