// Finding out that a socket has died without closing, as when a phone changes networks.

const TICK_MS = 2000;
// Ticks are counted, not seconds: a tab that was frozen gets to read its messages first.
const TICKS_TO_ANSWER = 4;
const TICKS_TO_PING = 8;

/**
 * Ping `socket` when it has been quiet, and call `onSilent` if nothing comes back, until `signal`
 * aborts. It returns a call that pings at once.
 *
 * @param {WebSocket} socket
 */
export function watchPulse(socket, onSilent, signal) {
  let [silentTicks, awaitsAnswer] = [0, true];

  function probe() {
    if (awaitsAnswer || socket.readyState !== WebSocket.OPEN) return;
    [silentTicks, awaitsAnswer] = [0, true];
    socket.send(JSON.stringify({ ping: true }));
  }
  function heard() {
    [silentTicks, awaitsAnswer] = [0, false];
  }
  function tick() {
    silentTicks += 1;
    if (awaitsAnswer && silentTicks > TICKS_TO_ANSWER) onSilent();
    else if (silentTicks > TICKS_TO_PING) probe();
  }

  const ticker = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticker));
  socket.addEventListener("open", heard, { signal });
  socket.addEventListener("message", heard, { signal });
  document.addEventListener("visibilitychange", probe, { signal });
  document.addEventListener("resume", probe, { signal });
  addEventListener("online", probe, { signal });
  return probe;
}
