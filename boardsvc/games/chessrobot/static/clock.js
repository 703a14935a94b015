// The two clocks. The server says what they read, and the page counts down from there.

import { capital, classes, h } from "../console/dom.js";
import { call } from "../console/net.js";

const TICK_MS = 200;
// The server excuses its own downtime, which a page that only counted would miss.
const ASK_EVERY_MS = 10_000;

/** @typedef {{white: number, black: number, running: string | null, delay: number}} Reading */

/** @param {Reading} reading @returns {Reading} */
function after(reading, seconds) {
  const { running, delay } = reading;
  if (!running) return reading;
  return { ...reading, [running]: Math.max(reading[running] - Math.max(seconds - delay, 0), 0) };
}

/** Calls `show(reading)` as time passes. Give the function that it returns each new view. */
export function followClock(id, signal, show) {
  let reading = null;
  let readAt = 0;
  let asked = 0;

  function take(next) {
    [reading, readAt] = [next, performance.now()];
    show(reading);
  }

  async function ask() {
    const mine = ++asked;
    const path = `api/games/${id}/board?detail=true`;
    const reply = await call("GET", path, undefined, { signal }).catch(() => null);
    if (reply && mine === asked) take(reply.clock);
  }

  function tick() {
    if (reading?.running) show(after(reading, (performance.now() - readAt) / 1000));
  }

  const timers = [
    setInterval(tick, TICK_MS),
    setInterval(() => reading?.running && ask(), ASK_EVERY_MS),
  ];
  signal.addEventListener("abort", () => timers.forEach(clearInterval));
  return (view) => {
    if (!view.clock) return;
    asked++;
    take(view.clock);
    if (view.clock.running) ask();
  };
}

function minutesAndSeconds(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {Reading | null} reading */
export function drawClocks(reading) {
  const face = (side) =>
    h(
      "div.clock",
      {
        class: classes({ running: reading.running === side }),
        role: "timer",
        "aria-label": `${capital(side)}'s clock`,
      },
      h("small", {}, capital(side)),
      minutesAndSeconds(reading[side]),
    );
  return reading && h("div.clocks", {}, face("white"), face("black"));
}
