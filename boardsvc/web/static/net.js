// Talking to the server: requests, feeds that reconnect by themselves, and games' wires.

import { exchange, Unreachable } from "./socket.js";

export { Unreachable };

const TOKEN = "boardsvc-operator";
const RETRY_MS = 1000;
const CALL_ATTEMPTS = 8;
const UPLOAD_MS = 30_000;

const announceOperator = () => dispatchEvent(new Event("operatorchange"));

export const operator = {
  get token() {
    return localStorage.getItem(TOKEN);
  },
  set token(token) {
    if (token) localStorage.setItem(TOKEN, token);
    else localStorage.removeItem(TOKEN);
    announceOperator();
  },
};

// Another tab has locked or unlocked. A null key means that the storage was cleared.
addEventListener("storage", ({ key }) => (key ?? TOKEN) === TOKEN && announceOperator());

const asSentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}`.replace(/[^.?!…]$/, "$&.");

export class Refused extends Error {
  name = "Refused";

  constructor(status, message) {
    super(message);
    this.status = status;
  }

  get sentence() {
    return asSentence(this.message);
  }
}

/** Any error, or text, in words that can be shown to a player. */
export function sentence(error) {
  // How browsers word a file of the console that did not load.
  if (error instanceof TypeError && /fetch|import|load/i.test(error.message)) {
    return new Unreachable(false).message;
  }
  return asSentence(String(error?.message ?? error ?? "") || "Something went wrong");
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @typedef {object} Options
 * @property {AbortSignal} [signal]
 * @property {boolean} [asOperator] Send the operator's token.
 * @property {string} [token] Send this token instead, to try it.
 * @property {boolean} [retry] A repeat of this request would be harmless.
 */

/** @param {Options & {body?: string, feed?: boolean}} options */
async function request(method, address, options) {
  const { body, feed, signal, asOperator, token: tried } = options;
  const token = tried ?? (asOperator ? operator.token : null);
  // Behind a proxy the console may live under a prefix, which the server knows nothing of.
  const { pathname, search } = new URL(address, document.baseURI);
  const prefix = new URL(".", document.baseURI).pathname;
  const path =
    (pathname.startsWith(prefix) ? pathname.slice(prefix.length - 1) : pathname) + search;
  const message = { method, path, feed, body: body?.toWellFormed(), token: token?.toWellFormed() };
  const reply = await exchange(message, signal);
  if (reply.status < 400) return reply;
  if (reply.status === 401 && token && token === operator.token) operator.token = null;
  const { error } = await json(reply).catch(() => ({}));
  throw new Refused(reply.status, error ?? `the server answered ${reply.status}`);
}

async function* texts({ body }) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    yield decoder.decode(read.value, { stream: true });
  }
}

async function json(reply) {
  let whole = "";
  for await (const text of texts(reply)) whole += text;
  return JSON.parse(whole);
}

/**
 * The JSON reply to a JSON request, with the server's stated reason, if any, as `why`. It is sent
 * again for some seconds if it never left, or if a repeat is harmless.
 *
 * @param {Options} [options]
 */
export async function call(method, path, body, options = {}) {
  const repeatable = options.retry ?? method === "GET";
  const text = body ? JSON.stringify(body) : undefined;
  for (let attempt = 1, sent = false; ; attempt++) {
    try {
      const reply = await request(method, path, { ...options, body: text });
      return { ...(await json(reply)), ...(reply.why && { why: reply.why }) };
    } catch (error) {
      const lost = error instanceof Unreachable;
      sent ||= lost && error.sent;
      const again = lost ? repeatable || !sent : repeatable && error.status === 503;
      if (!again || attempt === CALL_ATTEMPTS) throw lost ? new Unreachable(sent) : error;
    }
    await pause(attempt === 1 ? RETRY_MS / 4 : RETRY_MS);
  }
}

/**
 * POST a file as the operator, byte for byte, and give the JSON reply. The socket carries only
 * text, so this takes one of the browser's connections for a moment.
 *
 * @param {Blob} file
 */
export async function upload(path, file) {
  const headers = { Authorization: `Bearer ${operator.token}` };
  const signal = AbortSignal.timeout(UPLOAD_MS);
  const reply = await fetch(path, { method: "POST", body: file, headers, signal }).catch(() => {
    throw new Unreachable(true);
  });
  if (reply.status === 401) operator.token = null;
  const body = await reply.json().catch(() => ({}));
  if (!reply.ok)
    throw new Refused(reply.status, body.error ?? `the server answered ${reply.status}`);
  return body;
}

export const operate = (method, path, body, options) =>
  call(method, path, body, { ...options, asOperator: true });

/** A reply's server-sent events, as [name, value]. */
async function* events(reply, signal) {
  let unread = "";
  for await (const text of texts(reply)) {
    const blocks = (unread + text).split("\n\n");
    unread = blocks.pop();
    for (const block of blocks) {
      const found = /^event: (\w+)\ndata: ([^\n]*)/m.exec(block);
      if (found && !signal.aborted) yield [found[1], JSON.parse(found[2])];
    }
  }
}

const broken = new Set();

function markBroken(link, isBroken) {
  broken[isBroken ? "add" : "delete"](link);
  document.getElementById("link")?.toggleAttribute("hidden", !broken.size);
}

/**
 * Run `attempt(signal, connected)` again whenever it ends, until `signal` aborts. Unless told
 * otherwise it rests while the tab is hidden.
 */
export async function persist(signal, attempt, { whileHidden = false } = {}) {
  const link = {};
  while (!signal.aborted) {
    if (document.hidden && !whileHidden) {
      await pause(RETRY_MS / 4);
      continue;
    }
    const round = new AbortController();
    const rest = () => document.hidden && !whileHidden && round.abort();
    document.addEventListener("visibilitychange", rest, { signal: round.signal });
    try {
      await attempt(AbortSignal.any([signal, round.signal]), () => markBroken(link, false));
    } catch (error) {
      if (error.name !== "AbortError") markBroken(link, true);
    }
    round.abort();
    if (!signal.aborted) await pause(RETRY_MS);
  }
  markBroken(link, false);
}

// A fault in drawing should show in the browser's console, not pass for a lost connection.
function deliver(handler, ...values) {
  try {
    handler?.(...values);
  } catch (error) {
    reportError(error);
  }
}

/**
 * Call `on[name](value)` for each event of a feed, `on.open()` whenever it is connected, and
 * `on.refusal({error})` if there is no such feed.
 */
export function follow(path, on, { signal, asOperator = false }) {
  const attempt = async (signal, connected) => {
    try {
      const reply = await request("GET", path, { feed: true, signal, asOperator });
      connected();
      if (!signal.aborted) deliver(on.open);
      for await (const [name, value] of events(reply, signal)) deliver(on[name], value);
    } catch (error) {
      if (!(error instanceof Refused) || error.status >= 500) throw error;
      connected();
      deliver(on.refusal, { error: error.message });
    }
  };
  persist(signal, attempt, { whileHidden: true });
}

/**
 * Be one TCP client of a game. Text that comes has one character for each byte.
 * `on.open(send)`, `on.seat({role, match})`, and `on.message(text)` for each `terminator`.
 * It resolves when the game hangs up, and rejects if the socket, or anything sent, is lost.
 */
export async function wire(kind, terminator, on, { signal: leaving }) {
  const failed = new AbortController();
  const signal = AbortSignal.any([leaving, failed.signal]);
  const path = `api/v1/wires/${kind}`;
  const send = (key) => (body) =>
    request("POST", `${path}/${key}`, { body, signal }).then(
      () => {},
      // 404 means that the game has hung up, and its last words are still to be read.
      (error) => error.status === 404 || failed.abort(error),
    );
  let unread = "";
  const reply = await request("POST", path, { feed: true, signal });
  for await (const [name, value] of events(reply, signal)) {
    if (name === "open") {
      deliver(on.open, send(value.key));
    } else if (name === "seat") {
      deliver(on.seat, value);
    } else if (name === "data") {
      const messages = (unread + value).split(terminator);
      unread = messages.pop();
      for (const message of messages) deliver(on.message, message);
    }
  }
}

/** A wire's text, read as UTF-8. */
export const utf8 = (text) =>
  new TextDecoder().decode(Uint8Array.from(text, (character) => character.charCodeAt(0)));
