// The window's one WebSocket, which carries every request. web/console_socket.py is its other end.

const ID_BYTES = 4;
const TICK_MS = 2000;
// Ticks are counted, not seconds: a tab that was frozen gets to read its messages first.
const TICKS_TO_ANSWER = 4;
const TICKS_TO_PING = 8;

/** There was no reply. If the request was `sent`, the server may have carried it out. */
export class Unreachable extends Error {
  name = "Unreachable";

  constructor(sent) {
    super(sent ? "The connection to the server was lost." : "The server does not answer.");
    this.sent = sent;
  }
}

class Link {
  #socket;
  /** By id, the requests whose replies have not ended. */
  #requests = new Map();
  #unsent = [];
  #nextId = 0;
  #silentTicks = 0;
  #awaitsAnswer = true;
  #ticker = setInterval(() => this.#tick(), TICK_MS);
  lost = false;

  constructor() {
    const url = new URL("api/v1/console", document.baseURI);
    this.#socket = new WebSocket(url.href.replace(/^http/, "ws"));
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      for (const text of this.#unsent.splice(0)) this.#socket.send(text);
    };
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => this.#lose();
  }

  /** @returns {Promise<{status: number, why?: string, body: ReadableStream}>} */
  request(message, signal) {
    const id = this.#nextId++;
    const head = Promise.withResolvers();
    const cancel = () => {
      this.#end(id, signal.reason);
      this.#send({ id, cancel: true });
    };
    const body = new ReadableStream({
      start: (stream) => {
        const forget = () => signal?.removeEventListener("abort", cancel);
        this.#requests.set(id, { head, stream, forget });
      },
    });
    signal?.addEventListener("abort", cancel);
    this.#send({ id, ...message });
    this.probe();
    return head.promise.then(({ status, why }) => ({ status, why, body }));
  }

  /** Find out whether the server is still there. A socket can die without closing. */
  probe() {
    if (this.#awaitsAnswer) return;
    this.#awaitsAnswer = true;
    this.#silentTicks = 0;
    this.#send({ ping: true });
  }

  #send(message) {
    const text = JSON.stringify(message);
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#unsent.push(text);
    else if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  #receive(data) {
    this.#awaitsAnswer = false;
    this.#silentTicks = 0;
    if (typeof data !== "string") {
      const request = this.#requests.get(new DataView(data).getUint32(0));
      request?.stream.enqueue(new Uint8Array(data, ID_BYTES));
      return;
    }
    const message = JSON.parse(data);
    if ("status" in message) this.#requests.get(message.id)?.head.resolve(message);
    if ("end" in message) this.#end(message.id, message.end ? null : new Unreachable(true));
  }

  #end(id, error) {
    const request = this.#requests.get(id);
    if (!request) return;
    this.#requests.delete(id);
    request.forget();
    if (!error) return request.stream.close();
    request.head.reject(error);
    request.stream.error(error);
  }

  #tick() {
    this.#silentTicks += 1;
    if (this.#awaitsAnswer && this.#silentTicks > TICKS_TO_ANSWER) this.#lose();
    else if (this.#silentTicks > TICKS_TO_PING) this.probe();
  }

  #lose() {
    this.lost = true;
    clearInterval(this.#ticker);
    this.#socket.close();
    const error = new Unreachable(this.#unsent.length === 0);
    for (const id of [...this.#requests.keys()]) this.#end(id, error);
  }
}

/** @type {Link | undefined} */
let link;

/** Send `{method, path, body, token, feed}` at once, in order, connecting first if need be. */
export async function exchange(message, signal) {
  signal?.throwIfAborted();
  if (!link || link.lost) link = new Link();
  return link.request(message, signal);
}

for (const wakening of ["visibilitychange", "resume"]) {
  document.addEventListener(wakening, () => link?.probe());
}
addEventListener("online", () => link?.probe());
