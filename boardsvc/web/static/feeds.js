// The window's one WebSocket for feeds. A browser keeps only six connections to a host for all its
// windows, and a feed over HTTP would hold one of them.

import { Refused, Unreachable } from "./errors.js";
import { watchPulse } from "./pulse.js";

export const socketAddress = (path) => new URL(path, document.baseURI).href.replace(/^http/, "ws");

/** Fires `silent` when the server has stopped answering, though no socket has closed. */
export const network = new EventTarget();

class FeedSocket {
  #socket = new WebSocket(socketAddress("api/v1/feeds"));
  #feeds = new Map();
  #unsent = [];
  #nextId = 0;
  #closed = new AbortController();
  probe = watchPulse(this.#socket, () => this.#fallSilent(), this.#closed.signal);
  lost = false;

  constructor() {
    this.#socket.onopen = () => {
      for (const text of this.#unsent.splice(0)) this.#socket.send(text);
    };
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#lose();
  }

  follow(request, hear, signal) {
    const id = this.#nextId++;
    const { promise, resolve, reject } = Promise.withResolvers();
    const cancel = () => {
      this.#end(id, signal.reason);
      this.#send({ id, cancel: true });
    };
    this.#feeds.set(id, { hear, resolve, reject });
    signal.addEventListener("abort", cancel);
    this.#send({ id, ...request });
    this.probe();
    return promise.finally(() => signal.removeEventListener("abort", cancel));
  }

  #send(message) {
    const text = JSON.stringify(message);
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#unsent.push(text);
    else if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  #receive({ id, open, event, data, end, status, error }) {
    if (open || event) this.#feeds.get(id)?.hear(event ?? "open", data);
    else if (status) this.#end(id, new Refused(status, error));
    else if (end) this.#end(id);
  }

  #end(id, error) {
    this.#feeds.get(id)?.[error ? "reject" : "resolve"](error);
    this.#feeds.delete(id);
  }

  #fallSilent() {
    this.#lose();
    network.dispatchEvent(new Event("silent"));
  }

  #lose() {
    this.lost = true;
    this.#closed.abort();
    this.#socket.close();
    for (const id of [...this.#feeds.keys()]) this.#end(id, new Unreachable(false));
  }
}

/** @type {FeedSocket | undefined} */
let socket;

/**
 * Call `hear("open")`, and then `hear(name, value)` for each event, until the feed ends.
 *
 * @param {{follow: string, token?: string}} request
 */
export async function readFeed(request, hear, signal) {
  signal.throwIfAborted();
  if (!socket || socket.lost) socket = new FeedSocket();
  return socket.follow(request, hear, signal);
}

/** Find out whether the server is still there. */
export const probe = () => socket?.probe();
