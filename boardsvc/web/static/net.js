// Talking to the server: requests, feeds that reconnect by themselves, and games' wires.

import { credentialFor, holdSecret, operator } from "./credentials.js";
import { Refused, sentence, Unreachable } from "./errors.js";
import { network, probe, readFeed, socketAddress } from "./feeds.js";
import { watchPulse } from "./pulse.js";

export { operator, Refused, sentence, Unreachable };

const RETRY_MS = 1000;
const CALL_ATTEMPTS = 8;
const PATIENCE_SECONDS = 40;
const CLOSED_ABNORMALLY = 1006;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @typedef {object} Options
 * @property {AbortSignal} [signal]
 * @property {boolean} [asOperator] Send the operator's token.
 * @property {string} [token] Send this token instead, to try it.
 * @property {Record<string, string>} [headers]
 * @property {boolean} [retry] A repeat of this request would be harmless.
 * @property {number} [patience] Seconds to wait for the reply.
 */

/** @param {string} path @param {Options} options */
const tokenFor = (path, options) =>
  options.token ?? (options.asOperator ? operator.token : credentialFor(path));

/** `fetch` sends each character of a header as one byte. */
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

function forgetIfWrong(token, status) {
  if (status === 401 && token && token === operator.token) operator.token = null;
}

/**
 * One attempt, whose reply is read whole by `read`.
 *
 * @param {Options & {body?: BodyInit}} options
 */
async function request(method, path, options, read = (reply) => reply.json()) {
  const { body, signal: leaving, patience = PATIENCE_SECONDS } = options;
  const token = tokenFor(path, options);
  /** @type {Record<string, string>} */
  const headers = { "X-Boardsvc-Console": "1", ...options.headers };
  if (token) headers.Authorization = asBytes(`Bearer ${token}`);
  const given = new AbortController();
  const signal = AbortSignal.any([given.signal, leaving].filter(Boolean));
  const timer = setTimeout(() => given.abort(), patience * 1000);
  network.addEventListener("silent", () => given.abort(), { signal });
  probe();
  const lost = () => {
    leaving?.throwIfAborted();
    throw new Unreachable(navigator.onLine);
  };
  try {
    const reply = await fetch(path, { method, body, headers, signal }).catch(lost);
    if (reply.ok) return { reply, content: await read(reply).catch(lost) };
    forgetIfWrong(token, reply.status);
    const { error, code } = await reply.json().catch(() => ({}));
    throw new Refused(reply.status, error ?? `the server answered ${reply.status}`, code);
  } finally {
    clearTimeout(timer);
    given.abort();
  }
}

/**
 * The JSON reply to a JSON request, with the server's stated reason, if any, as `why`. It is sent
 * again for some seconds if a repeat is harmless.
 *
 * @param {Options} [options]
 */
export async function call(method, path, body, options = {}) {
  const repeatable = options.retry ?? method === "GET";
  const sent = { ...options, body: body ? JSON.stringify(body) : undefined };
  for (let attempt = 1; ; attempt++) {
    try {
      const { reply, content } = await request(method, path, sent);
      const why = reply.headers.get("X-Boardsvc-Reason");
      return { ...content, ...(why && { why }) };
    } catch (error) {
      const passing = error instanceof Unreachable || [502, 503].includes(error.status);
      if (!repeatable || !passing || attempt === CALL_ATTEMPTS) throw error;
    }
    await pause(attempt === 1 ? RETRY_MS / 4 : RETRY_MS);
  }
}

export const operate = (method, path, body, options) =>
  call(method, path, body, { ...options, asOperator: true });

/** POST a file as the operator, byte for byte, and give the JSON reply. @param {Blob} file */
export const upload = async (path, file) =>
  (await request("POST", path, { body: file, asOperator: true })).content;

/** The file at `path`, for one who needs a credential to read it, which a link cannot send. */
export async function download(path) {
  const { reply, content } = await request("GET", path, {}, (reply) => reply.blob());
  const name = /filename="(.+)"/.exec(reply.headers.get("Content-Disposition"))?.[1];
  return new File([content], name ?? "");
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
 * `on.refusal({error, status})` if there is no such feed, or not for this browser.
 */
export function follow(path, on, { signal, asOperator = false }) {
  const over = new AbortController();
  const attempt = async (signal, connected) => {
    const token = tokenFor(path, { asOperator })?.toWellFormed();
    const hear = (name, value) => {
      connected();
      deliver(on[name], value);
    };
    try {
      await readFeed({ follow: `/${path.replace(/^\//, "")}`, token }, hear, signal);
    } catch (error) {
      if (!(error instanceof Refused) || error.status >= 500) throw error;
      // Asking again with a wrong secret would count as guessing.
      if (error.status === 403) over.abort();
      forgetIfWrong(token, error.status);
      hear("refusal", { error: error.message, status: error.status });
    }
  };
  persist(AbortSignal.any([signal, over.signal]), attempt, { whileHidden: true });
}

/**
 * Be one client of a game, over `/ws/{kind}`: `on.open(send)`, `on.seat({role, match})`, and
 * `on.message(text)` for each `terminator`, or for each frame if that is null. It resolves when the
 * game hangs up, and rejects if the connection is lost.
 */
export async function wire(kind, terminator, on, { signal }) {
  signal.throwIfAborted();
  const socket = new WebSocket(socketAddress(`api/v1/ws/${kind}`), "console");
  const { promise, resolve, reject } = Promise.withResolvers();
  const over = new AbortController();
  const until = { signal: over.signal };
  const decoder = new TextDecoder();
  let [unread, opened] = ["", false];

  function send(text) {
    if (socket.readyState === WebSocket.OPEN) socket.send(new TextEncoder().encode(text));
    ping();
  }
  function open() {
    opened = true;
    deliver(on.open, send);
  }
  // The game's bytes go in binary frames. Text frames are the server's notes to the console.
  function hear({ data }) {
    if (typeof data === "string") {
      const { role, match, secret } = JSON.parse(data);
      if (!match) return;
      holdSecret(match, secret);
      return deliver(on.seat, { role, match });
    }
    const text = unread + decoder.decode(data, { stream: true });
    const messages = terminator === null ? [text, ""] : text.split(terminator);
    unread = messages.pop();
    for (const message of messages) if (!signal.aborted) deliver(on.message, message);
  }
  const lose = () => reject(new Unreachable(opened));
  const close = ({ code }) => (code === CLOSED_ABNORMALLY ? lose() : resolve(code));
  const ping = watchPulse(socket, lose, over.signal);

  socket.binaryType = "arraybuffer";
  socket.addEventListener("open", open, until);
  socket.addEventListener("message", hear, until);
  socket.addEventListener("close", close, until);
  signal.addEventListener("abort", () => reject(signal.reason), until);
  try {
    await promise;
  } finally {
    over.abort();
    socket.close();
  }
}

export const utf8 = (text) => text;
