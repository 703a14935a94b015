// What each client sent, how it was read, what it was told, and why anything was refused.

import { h } from "./dom.js";
import { excerpts, initialState, MAX_HELD, reduce } from "./inspector-state.js";
import { follow, operate, operator, sentence } from "./net.js";
import { ask, choose, runPage } from "./page.js";
import { problemLine, when } from "./parts.js";
import { showUnlock } from "./unlock.js";

const API = "api/v1/operator";
const NOTES_WITH_A_REFUSAL = 6;
const NEAR_THE_END_PX = 40;
const FAR_DOWN_PX = 10_000_000;
const BANS_MS = 10_000;
const BANS = [
  ["10 minutes", 600],
  ["An hour", 3600],
  ["A day", 86_400],
];
const LABELS = {
  received: "→ in",
  understood: "read as",
  sent: "← out",
  refused: "✕ refused",
  warning: "⚠ warning",
};
const CLOCK = new Intl.DateTimeFormat([], {
  hourCycle: "h23",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
});

function clientRow(client, chosen, dispatch) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return; // a new tab
    event.preventDefault();
    dispatch({ type: "chose", id: client.id });
  };
  const current = client.id === chosen && "true";
  const link = h(
    "a.row",
    { href: `#/inspector/${client.id}`, onclick, "aria-current": current },
    h("strong", {}, h("span.id", {}, client.id), " ", client.kind),
    client.refusals > 0 && h("span.badge.bad", {}, `${client.refusals} refused`),
    client.warnings > 0 && h("span.badge.waiting", {}, `${client.warnings} warned`),
    client.connected && h("span.badge.playing", {}, "● Connected"),
    h(
      "span.muted.who",
      {},
      [client.client, client.role || client.name].filter(Boolean).join(" · "),
    ),
  );
  return h("li", { "data-key": client.id }, link);
}

function toggle(text, type, checked, dispatch) {
  const onchange = ({ target }) => dispatch({ type, on: target.checked });
  return h("label.check", {}, h("input", { type: "checkbox", checked, onchange }), text);
}

function banList(bans, lift) {
  const row = ({ address, until }) =>
    h(
      "li",
      { "data-key": address },
      h("span", {}, h("code", {}, address), " is banned until ", when(until)),
      h(
        "button.quiet",
        { onclick: () => lift(address), "aria-label": `Lift the ban on ${address}` },
        "Lift",
      ),
    );
  return bans.length > 0 && h("ul.bans", { "aria-label": "Bans" }, bans.map(row));
}

function drawClients({ since, clients, total, search, withConsoles, bans, chosen }, act) {
  const { dispatch } = act;
  const oninput = ({ target }) => dispatch({ type: "searched", search: target.value.trim() });
  const none = search ? "No client fits." : "No client has come yet. Connect one, and it appears.";
  const some = total > clients.length && `The ${clients.length} most active of ${total}.`;
  return h(
    "section.card.roll",
    {},
    h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter clients", oninput }),
    toggle("Browsers too", "with-consoles", withConsoles, dispatch),
    banList(bans, act.lift),
    h(
      "ul.clients",
      {},
      clients.map((client) => clientRow(client, chosen, dispatch)),
    ),
    since && h("p.muted", {}, total ? some : none),
  );
}

/** The server's escapes, such as \r and \x00, set off from the text around them. */
function bytes(text) {
  const parts = text.split(/(\\x[0-9a-f]{2}|\\.)/);
  const marked = parts.map((part, index) => (index % 2 ? h("mark", {}, part) : part));
  return h("code", {}, marked);
}

function noteContent(note) {
  if (note.code) return [h("strong", {}, note.text), " ", h("code.muted", {}, note.code)];
  if (note.type === "understood") return h("code", {}, note.text);
  return [bytes(note.text), note.cut && h("em", {}, ` … ${note.size} bytes in all`)];
}

function noteRows(note, index, notes) {
  const missing = note.number - (notes[index - 1]?.number ?? -1) - 1;
  return [
    missing > 0 && h("li.gap", { "data-key": note.number }, `${missing} lines not shown`),
    h(
      `li.${note.type}`,
      { "data-key": note.number },
      h("time", {}, CLOCK.format(new Date(note.at))),
      h("span.type", {}, LABELS[note.type]),
      h("span.content", {}, noteContent(note)),
    ),
  ];
}

function drawPane({ client, notes, held, onlyRefusals, problem }, { dispatch, drop, ban }) {
  if (!client) return problemLine(problem) ?? h("p.empty", {}, "Choose a client.");
  const shown = onlyRefusals ? excerpts(notes, NOTES_WITH_A_REFUSAL) : notes;
  const title = `${client.kind} ${client.name || client.client}`;
  const heldCount = held?.length >= MAX_HELD ? `The newest ${MAX_HELD}` : held?.length;
  return [
    h(
      "header.heading",
      {},
      h("div", {}, h("h2", {}, title), h("p.muted", {}, client.role || "Not in a match")),
      h(
        "div.actions",
        {},
        client.connected && h("button.danger", { onclick: () => drop(client) }, "Drop connection"),
        client.address &&
          h("button.danger", { onclick: () => ban(client), "data-key": "ban" }, "Ban address"),
      ),
    ),
    h(
      "div.actions",
      { "data-key": client.started },
      toggle("Only refusals", "only-refusals", onlyRefusals, dispatch),
      toggle("Hold still", "held", held !== null, dispatch),
      held?.length > 0 && h("span.muted", {}, `${heldCount} more will follow`),
    ),
    h("ol.notes", { tabindex: 0, "aria-label": "Messages" }, shown.map(noteRows)),
    client.waiting_size > 0 &&
      h(
        "p.waiting",
        {},
        `${client.waiting_size} bytes still wait for a terminator: `,
        bytes(client.waiting),
      ),
    problemLine(problem),
  ];
}

/** Follows one feed at a time: each call ends the one before. */
function feedSlot(signal) {
  let current = new AbortController();
  return (path, on) => {
    current.abort();
    current = new AbortController();
    const until = AbortSignal.any([signal, current.signal]);
    if (path) follow(`${API}/${path}`, on, { signal: until, asOperator: true });
  };
}

/** Call it before the notes are drawn again: a reader who is at their end stays there. */
function stayAtEnd(root, always) {
  const notes = root.querySelector(".notes");
  const left = notes ? notes.scrollHeight - notes.scrollTop - notes.clientHeight : 0;
  if (!always && left > NEAR_THE_END_PX) return;
  queueMicrotask(() => root.querySelector(".notes")?.scrollTo(0, FAR_DOWN_PX));
}

export async function showInspector(root, signal, asked) {
  if (!operator.token) return showUnlock(root, signal, "The inspector is for the operator");
  const [followList, followClient] = [feedSlot(signal), feedSlot(signal)];
  const failed = (error) => dispatch({ type: "failed", problem: sentence(error) });
  const refusal = ({ error }) => failed(error);

  async function drop({ id }) {
    if (!(await ask("Close this client's connection?", "Drop", signal))) return;
    await operate("POST", `${API}/clients/${id}/drop`, undefined, { signal }).catch(failed);
  }

  let expiry;
  async function readBans() {
    const { bans } = await operate("GET", `${API}/bans`, undefined, { signal });
    dispatch({ type: "bans", bans });
    clearTimeout(expiry);
    if (bans.length) expiry = setTimeout(() => signal.aborted || readBans().catch(failed), BANS_MS);
  }

  async function ban({ address }) {
    const question = `Ban ${address}? Everyone at that address is disconnected, and kept out for:`;
    const seconds = await choose(question, BANS, signal);
    if (!seconds) return;
    const asked = operate("POST", `${API}/bans`, { address, seconds }, { signal, retry: true });
    await asked.then(readBans).catch(failed);
  }

  const lift = (address) =>
    operate("DELETE", `${API}/bans/${encodeURIComponent(address)}`, undefined, { signal })
      .then(readBans)
      .catch(failed);

  function changed(state, before) {
    if (state.search !== before.search || state.withConsoles !== before.withConsoles) {
      const query = new URLSearchParams({ search: state.search, console: state.withConsoles });
      followList(`clients?${query}`, {
        open: () => readBans().catch(failed),
        state: (list) => dispatch({ type: "clients", ...list }),
        refusal,
      });
    }
    if (state.chosen !== before.chosen || (before.since && state.since !== before.since)) {
      history.replaceState(null, "", state.chosen ? `#/inspector/${state.chosen}` : "#/inspector");
      const news = (news) => dispatch({ type: "news", ...news });
      followClient(state.chosen && `tail?client=${state.chosen}`, { news, refusal });
    }
    const toggled = state.onlyRefusals !== before.onlyRefusals;
    if (toggled || state.notes !== before.notes) stayAtEnd(root, toggled);
  }

  const draw = (state) => [
    h("h1.unseen", {}, "Inspector"),
    h(
      "div.inspector",
      {},
      drawClients(state, act),
      h("section.card.detail", { "data-key": state.chosen }, drawPane(state, act)),
    ),
  ];
  const initial = initialState(Number(asked) || null);
  const { dispatch } = runPage(root, signal, { initial, reduce, draw, changed });
  const act = { dispatch, drop, ban, lift };
  changed(initial, {});
}
