// A class list is looked at, with a choice of its columns and rows, before anyone is registered.

import { h } from "../dom.js";
import { operate, upload } from "../net.js";
import { runPage } from "../page.js";
import { answer, attempt, checkbox, field, form, select, textInput } from "./forms.js";
import { queryText } from "./paging.js";
import { count, merge, PLAYERS, plainly, section, table } from "./parts.js";

const ROWS_SHOWN = 200;
const LINES_SHOWN = 4;
const ROLES = [
  ["-", "Not used"],
  ["name", "Name"],
  ["surname", "Surname"],
  ["class", "Class"],
  ["key", "Key"],
  ["address", "IP address"],
  ["bot", "Bot"],
];
const STATUSES = {
  new: ["playing", "New"],
  namesake: ["waiting", "New, with a namesake"],
  known: ["finished", "Registered already"],
};
const NO_LIST = {
  file: null,
  preview: null,
  leftOut: new Set(),
  choices: {
    class: "",
    encoding: "",
    columns: "",
    "first-line": "",
    update: false,
    reassign: false,
  },
};

const chosenRows = ({ preview, leftOut }) =>
  preview.players.filter(({ line, status }) => status !== "refused" && !leftOut.has(line));

function sources(act) {
  const text = { name: "list", rows: 3, required: true, spellcheck: "false" };
  const file = { type: "file", accept: ".csv,.tsv,.txt,.xlsx", onchange: act.upload };
  return [
    field("Upload it, as CSV or .xlsx", h("input", file)),
    form(
      "form.panel",
      act.paste,
      field("Or paste it", h("textarea", { ...text, placeholder: "Ada Otter\nBen Heron" })),
      h("div.actions", {}, h("button", {}, "Look at the list")),
    ),
  ];
}

function codePages({ encodings }, act) {
  const choice = ({ encoding, title, names }) =>
    h(
      "button.code-page",
      { onclick: () => act.choose({ encoding }), "data-key": encoding },
      h("small.muted", {}, title),
      names.join(", "),
    );
  return [
    h("p", {}, "This file does not say how its letters are stored. Which names are right?"),
    encodings.map(choice),
  ];
}

function columnsTable({ top, columns, first_line: first }, act) {
  const width = Math.max(0, ...top.map(({ cells }) => cells.length));
  const roles = Array.from({ length: width }, (_, index) => columns[index] ?? "-");
  const heading = (role, index) => {
    const onchange = ({ target }) =>
      act.choose({ columns: roles.with(index, target.value).join() });
    return h("th", {}, select({ "aria-label": `Column ${index + 1}`, onchange }, role, ROLES));
  };
  const row = ({ line, cells }) =>
    h(
      "tr",
      { class: line < first && "muted" },
      cells.map((cell) => h("td", {}, cell)),
    );
  return h("div.columns", {}, table(roles.map(heading), top.slice(0, LINES_SHOWN).map(row)));
}

function rowsTable({ preview: { players }, leftOut }, act) {
  const row = ({ line, name, class: group, status, problem }) =>
    h(
      "tr",
      { "data-key": line },
      h(
        "td",
        {},
        !problem && checkbox(`Register ${name}`, !leftOut.has(line), (on) => act.tick(line, on)),
      ),
      h("td", {}, name || `Line ${line}`, group && h("span.muted", {}, ` ${group}`)),
      h(
        "td",
        {},
        problem
          ? h("span.danger", {}, plainly(problem))
          : h(`span.badge.${STATUSES[status][0]}`, {}, STATUSES[status][1]),
      ),
    );
  // In a long list, those that need a decision must not be out of sight.
  const shown = players.filter(({ status }, index) => index < ROWS_SHOWN || status === "refused");
  return [
    table(["", "Name", ""], shown.slice(0, 2 * ROWS_SHOWN).map(row)),
    players.length > ROWS_SHOWN &&
      h("p.muted", {}, `The first ${ROWS_SHOWN} of ${players.length}.`),
  ];
}

function consents({ preview: { players }, choices }, act) {
  const some = (test) => players.some(test);
  const consent = (name, isWanted, text) =>
    (choices[name] || isWanted) &&
    h(
      "label.check",
      { "data-key": name },
      checkbox(text, choices[name], (on) => act.choose({ [name]: on })),
      text,
    );
  return [
    consent(
      "update",
      some(({ code, status }) => code === "name-taken" || status === "namesake"),
      "Those with a registered name are the same people",
    ),
    consent(
      "reassign",
      some(({ code }) => ["key-taken", "address-taken"].includes(code)),
      "Take keys and addresses from those who have them",
    ),
  ];
}

function previewOf(state, act) {
  const { preview, choices, busy } = state;
  const cancel = h("button", { onclick: act.cancel }, "Cancel");
  if (preview.encodings.length) return [codePages(preview, act), h("div.actions", {}, cancel)];
  const [chosen, refused] = [chosenRows(state), preview.players.filter(({ problem }) => problem)];
  const group = {
    value: choices.class,
    placeholder: "such as 9b, 2027",
    oninput: ({ target }) => act.choose({ class: target.value }),
  };
  const firstLine = {
    type: "number",
    min: 1,
    placeholder: preview.first_line,
    oninput: ({ target }) => act.choose({ "first-line": target.value }),
  };
  return [
    h(
      "div.fields",
      {},
      field("The class that they are in", textInput("class", group)),
      field("The line where they begin", h("input", firstLine)),
    ),
    columnsTable(preview, act),
    preview.players.length
      ? rowsTable(state, act)
      : h("p.notice", {}, "Choose the column with the names."),
    consents(state, act),
    refused.length > 0 &&
      h("p.notice", {}, `${count(refused.length, "row")} cannot be registered.`),
    h(
      "div.actions",
      {},
      h(
        "button.primary",
        { onclick: act.register, disabled: busy || state.looking || !chosen.length },
        `Register ${count(chosen.length, "player")}`,
      ),
      cancel,
    ),
  ];
}

/** `registered(players)` is called with those of each list that is taken. */
export function showClassList(root, signal, registered) {
  async function look(change) {
    page.dispatch({ ...change, looking: true, said: null });
    const { file, choices } = page.state;
    const outcome = await upload(`${PLAYERS}/preview?${queryText(choices)}`, file).then(
      (preview) => ({ preview, looking: false }),
      (error) => ({ said: { problem: plainly(error) } }),
    );
    if (file === page.state.file && choices === page.state.choices) page.dispatch(outcome);
  }

  const act = {
    paste: ({ list }) => look({ ...NO_LIST, file: new Blob([list]) }),
    async upload({ target }) {
      // A copy, as a browser will not read a file again that has been saved since.
      const file = target.files.length && new Blob([await target.files[0].arrayBuffer()]);
      target.value = "";
      if (file) await look({ ...NO_LIST, file });
    },
    choose: (change) => look({ choices: { ...page.state.choices, ...change } }),
    tick(line, on) {
      const leftOut = new Set(page.state.leftOut);
      leftOut[on ? "delete" : "add"](line);
      page.dispatch({ leftOut });
    },
    cancel: () => page.dispatch({ ...NO_LIST, said: null }),
    register: () =>
      attempt(page, async () => {
        const { update, reassign } = page.state.choices;
        const body = { players: chosenRows(page.state), update, reassign };
        const { players } = await operate("POST", PLAYERS, body);
        page.dispatch(NO_LIST);
        await registered(players);
        return `Registered ${count(players.length, "player")}.`;
      }),
  };
  const page = runPage(root, signal, {
    initial: { ...NO_LIST, looking: false, busy: false, said: null },
    reduce: merge,
    draw: (state) =>
      section("Class list", state.preview ? previewOf(state, act) : sources(act), answer(state)),
  });
}
