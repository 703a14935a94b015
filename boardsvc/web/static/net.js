// Talking to the server: requests, feeds that reconnect by themselves, and games' wires.

const TOKEN = "boardsvc-operator";
const RETRY_MS = 1000;
const SILENT_MS = 40000; // the server pings every 15 s

export const operator = {
  get token() {
    return localStorage.getItem(TOKEN);
  },
  set token(token) {
    if (token) localStorage.setItem(TOKEN, token);
    else localStorage.removeItem(TOKEN);
    dispatchEvent(new Event("operatorchange"));
  },
};

export class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(method, path, { body, headers, signal, asOperator } = {}) {
  const token = asOperator && operator.token;
  if (token) headers = { ...headers, Authorization: `Bearer ${token}` };
  const response = await fetch(path, { method, body, headers, signal });
  if (response.ok) return response;
  if (response.status === 401 && token) operator.token = null;
  const reply = await response.json().catch(() => ({}));
  throw new Refused(response.status, reply.error ?? response.statusText);
}

/** The JSON reply to a JSON request, with the server's stated reason, if any, as `why`. */
export async function call(method, path, body, options) {
  const response = await request(method, path, { ...options, body: body && JSON.stringify(body) });
  const why = response.headers.get("X-Boardsvc-Reason");
  return { ...(await response.json()), ...(why && { why }) };
}

export const operate = (method, path, body) => call(method, path, body, { asOperator: true });

/** Server-sent events, as [name, value]. EventSource could not send the token. */
async function* events(method, path, { signal, asOperator }) {
  const silent = new AbortController();
  const response = await request(method, path, {
    headers: { Accept: "text/event-stream" },
    signal: AbortSignal.any([signal, silent.signal]),
    asOperator,
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ""; ; ) {
    const watchdog = setTimeout(() => silent.abort(), SILENT_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const blocks = (unread + value).split("\n\n");
    unread = blocks.pop();
    for (const block of blocks) {
      const found = /^event: (\w+)\ndata: ([^\n]*)/m.exec(block);
      if (found && !signal.aborted) yield [found[1], JSON.parse(found[2])];
    }
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const broken = new Set();

function markBroken(link, isBroken) {
  broken[isBroken ? "add" : "delete"](link);
  document.getElementById("link").hidden = !broken.size;
}

/**
 * Run `attempt(signal, connected)` again whenever it ends, until `signal` aborts. It rests while
 * the tab is hidden, since a browser has only six connections to a host for all its tabs.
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

/** Call `on[name](value)` for each event of a feed; `on.refusal({error})` if there is no feed. */
export function follow(path, on, { signal, asOperator = false }) {
  persist(signal, async (signal, connected) => {
    try {
      for await (const [name, value] of events("GET", path, { signal, asOperator })) {
        connected();
        deliver(on[name], value);
      }
    } catch (error) {
      if (!(error instanceof Refused) || error.status >= 500) throw error;
      connected();
      deliver(on.refusal, { error: error.message });
    }
  });
}

/**
 * Be one TCP client of a game, until either side hangs up. Text has one character for each byte.
 * `on.open(send)`, `on.seat({role, match})`, and `on.message(text)` for each `terminator`.
 */
export async function wire(kind, terminator, on, { signal }) {
  let unread = "";
  let sending = Promise.resolve();
  for await (const [name, value] of events("POST", `api/v1/wires/${kind}`, { signal })) {
    if (name === "open") {
      const path = `api/v1/wires/${kind}/${value.key}`;
      const post = (body) => request("POST", path, { body, signal }).then((reply) => reply.text());
      // A failure here is followed by the end of the wire, which the caller hears of.
      deliver(on.open, (text) => (sending = sending.then(() => post(text)).catch(() => {})));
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
export const utf8 = (text) => new TextDecoder().decode(Uint8Array.from(text, (c) => c.charCodeAt()));
