// The page's connections: it is a client like any other, and speaks the Unity games' wire.

import { persist, sentence, wire } from "../console/net.js";
import { t } from "./turkish.js";

function speak(on, signal) {
  const open = (write) => on.open((request) => write(`${JSON.stringify(request)}\n`));
  const message = (text) => {
    if (!text.trim()) return; // the newline that ends the greeting
    const said = JSON.parse(text);
    on.hear(said.msg?.action ? said.msg : said); // --okey-broadcasts wrapped
  };
  return wire("okey", null, { open, message, seat: on.seat }, { signal });
}

/** The reply to `look`: a waiting room's choices and players, or an error. */
export async function lookAt(room, signal) {
  const done = new AbortController();
  const { promise, resolve, reject } = Promise.withResolvers();
  const open = (send) => send({ action: "room", command: "look", game_id: room });
  const hear = (said) => (said.error || said.players) && resolve(said);
  const hungUp = () => reject(new Error(t("The server hung up. Try again.")));
  speak({ open, hear }, AbortSignal.any([signal, done.signal])).then(hungUp, reject);
  return promise.finally(() => done.abort());
}

/** Ask for a seat once, and take it back with its token whenever the connection is lost. */
export function connect(seat, request, signal) {
  const done = new AbortController();
  const line = { send: (_request) => {}, hangUp: () => {} };
  const on = {
    seat: ({ match }) => seat.dispatch({ type: "match", id: match }),
    hear: (said) => seat.dispatch({ type: "heard", said, now: Date.now() }),
  };

  async function attempt(until, connected) {
    const hungUp = new AbortController();
    line.hangUp = () => hungUp.abort();
    const open = (send) => {
      const { room, token, entrant } = seat.state;
      // A tournament knows its entrant by the key, at whatever table it has by now.
      const comesBack = token && (!entrant || seat.state.okey);
      const entering = comesBack ? { command: "join", game_id: room, token } : request;
      connected();
      line.send = send;
      send({ action: "room", hold: true, extended: true, ...entering });
    };
    let problem = t("The server hung up. Try again.");
    try {
      await speak({ ...on, open }, AbortSignal.any([until, hungUp.signal]));
    } catch (error) {
      problem = sentence(error);
      throw error;
    } finally {
      line.send = () => {};
      const { token, entrant, end } = seat.state;
      // Without a token, asking again could take a second seat.
      if (!token && !entrant && !end) seat.dispatch({ type: "refused", problem });
      seat.dispatch({ type: "disconnected" });
      if (seat.state.dismissed) done.abort();
    }
  }

  persist(AbortSignal.any([signal, done.signal]), attempt, { whileHidden: true });
  return line;
}
