// What each client sent, how it was read, what it was told, and why anything was refused.

import { fill, h, redraw } from "./dom.js";
import { follow, operate, operator } from "./net.js";
import { pasteLine } from "./parts.js";

const API = "api/v1/operator";
const NOTES_SHOWN = 400;
const LABELS = { received: "→ in", understood: "read as", sent: "← out", refused: "✕ refused" };
const CLOCK = { hour12: false, hour: "2-digit", minute: "2-digit", second: "2-digit" };

function unlockForm() {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const token = decodeURIComponent(input.value.trim().split("#token=").at(-1));
    const headers = { Authorization: `Bearer ${encodeURI(token)}` };
    const { ok } = await fetch(`${API}/clients?kind=-`, { headers });
    if (ok) operator.token = token;
    input.setCustomValidity(ok ? "" : "That is not this server's token.");
    input.reportValidity();
  };
  input.addEventListener("input", () => input.setCustomValidity(""));
  return h(
    "form.card.narrow",
    { onsubmit },
    h("h1", {}, "The inspector is for the operator"),
    h("p", {}, "It shows every client's messages. Where the server runs, this prints your link:"),
    pasteLine("boardsvc open"),
    h("label", {}, "Token or link", input),
    h("button.primary", {}, "Unlock"),
  );
}

function clientRow(client, chosen, choose) {
  const onclick = (event) => {
    event.preventDefault();
    choose(client.id);
  };
  const current = client.id === chosen && "true";
  return h(
    "a.row",
    { href: `#/inspector/${client.id}`, onclick, "data-key": client.id, "aria-current": current },
    h("strong", {}, h("span.id", {}, client.id), " ", client.kind),
    client.refusals > 0 && h("span.badge.bad", {}, `${client.refusals} refused`),
    client.connected && h("span.badge.playing", {}, "● Connected"),
    h("span.muted.who", {}, [client.client, client.role].filter(Boolean).join(" · ")),
  );
}

/** The server's escapes, such as \r and \x00, set off from the text around them. */
function bytes(text) {
  const parts = text.split(/(\\x[0-9a-f]{2}|\\.)/);
  return h("code", {}, parts.map((part, index) => (index % 2 ? h("mark", {}, part) : part)));
}

function noteRow(note) {
  const at = new Date(note.at).toLocaleTimeString([], { ...CLOCK, fractionalSecondDigits: 3 });
  const content = {
    refused: () => [h("strong", {}, note.text), " ", h("code.muted", {}, note.code)],
    understood: () => h("code", {}, note.text),
  }[note.type]?.() ?? [bytes(note.text), note.cut && h("em", {}, ` … ${note.size} bytes in all`)];
  return h(
    `li.${note.type}`,
    {},
    h("time", {}, at),
    h("span.type", {}, LABELS[note.type]),
    h("span.content", {}, content),
  );
}

function showClient(root, id, signal) {
  const heading = h("header.heading");
  const notes = h("ol.notes", { tabindex: 0, "aria-label": "Messages" });
  const waiting = h("p.waiting");
  const toggle = (text, onchange) => h("label.check", {}, h("input", { type: "checkbox", onchange }), text);
  let next = 0;
  let held = false;
  const options = h(
    "div.actions",
    {},
    toggle("Only refusals", ({ target }) => notes.classList.toggle("only-refusals", target.checked)),
    toggle("Hold still", ({ target }) => (held = target.checked)),
  );
  const drop = () => operate("POST", `${API}/clients/${id}/drop`);

  const describe = ([kind, client, role, connected]) => [
    h("div", {}, h("h2", {}, `${kind} ${client}`), h("p.muted", {}, role || "Not in a match")),
    connected && h("button.danger", { onclick: drop, "data-key": "drop" }, "Drop connection"),
  ];
  const news = ({ clients: [client], notes: fresh }) => {
    redraw(heading, [client.kind, client.client, client.role, client.connected], describe);
    if (held) return;
    const atEnd = notes.scrollHeight - notes.scrollTop - notes.clientHeight < 40;
    notes.append(...fresh.filter((note) => note.number >= next).map(noteRow));
    next = (fresh.at(-1)?.number ?? next - 1) + 1;
    while (notes.childElementCount > NOTES_SHOWN) notes.firstElementChild.remove();
    const size = `${client.waiting_size} bytes still wait for a terminator: `;
    fill(waiting, client.waiting_size > 0 && [size, bytes(client.waiting)]);
    if (atEnd) notes.scrollTop = notes.scrollHeight;
  };
  const refusal = ({ error }) => fill(waiting, `Nothing more will come: ${error}.`);
  fill(root, heading, options, notes, waiting);
  follow(`${API}/tail?client=${id}`, { news, refusal }, { signal, asOperator: true });
}

export function showInspector(root, signal, asked) {
  if (!operator.token) return fill(root, unlockForm());
  const list = h("ul.clients");
  const count = h("p.muted");
  const search = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter clients" });
  const detail = h("section.card.detail", {}, h("p.empty", {}, "Choose a client."));
  let latest = { clients: [], total: 0 };
  let chosen, watching;

  function draw() {
    const wanted = search.value.toLowerCase();
    const rows = latest.clients
      .map(({ id, kind, client, role, refusals, connected }) => ({ id, kind, client, role, refusals, connected }))
      .filter(({ kind, client, role }) => `${kind} ${client} ${role}`.toLowerCase().includes(wanted));
    redraw(list, [rows, chosen], () => rows.map((row) => h("li", {}, clientRow(row, chosen, choose))));
    const some = `The ${latest.clients.length} most active of ${latest.total}.`;
    const none = "No client has come yet. Connect one, and it appears here.";
    fill(count, latest.total ? latest.total > latest.clients.length && some : none);
  }

  function choose(id) {
    chosen = id;
    watching?.abort();
    watching = new AbortController();
    history.replaceState(null, "", `#/inspector/${id}`);
    showClient(detail, id, AbortSignal.any([signal, watching.signal]));
    draw();
  }

  const state = (clients) => {
    latest = clients;
    if (chosen === undefined && latest.clients.length) choose(latest.clients[0].id);
    draw();
  };
  search.addEventListener("input", draw);
  fill(
    root,
    h("h1.unseen", {}, "Inspector"),
    h("div.inspector", {}, h("section.card.roll", {}, search, list, count), detail),
  );
  if (asked) choose(Number(asked));
  follow(`${API}/clients`, { state }, { signal, asOperator: true });
}
