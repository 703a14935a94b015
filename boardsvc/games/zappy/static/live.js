// A running world, watched as any GUI watches it, and its story as the server has kept it.

import { call, pause, persist, Refused, wire } from "../console/net.js";
import { readLine, readStoredLine } from "./lines.js";
import { World } from "./world.js";

const STORY_MS = 500;

/** `on.world` gets a new world at each connection, and `on.line` each line after the world has. */
export function watchWorld(matchId, on, signal) {
  const over = new AbortController();
  const connect = (until, connected) => {
    const world = new World();
    const open = (send) => {
      connected();
      send("GRAPHIC\n");
    };
    // The port always leads to the present world, which may be the next one by now.
    const seat = ({ match }) => (match === matchId ? on.world(world) : over.abort());
    const message = (text) => {
      if (over.signal.aborted) return;
      const line = readLine(text);
      world.apply(line);
      on.line(line);
      if (world.winner) over.abort();
    };
    return wire("zappy", "\n", { open, seat, message }, { signal: until });
  };
  persist(AbortSignal.any([signal, over.signal]), connect);
}

/** Within a tick, the reasons follow what GUIs were told. */
const asInReplay = ([, tickA, a], [, tickB, b]) =>
  tickA - tickB || a.startsWith("why") - b.startsWith("why");

/** A GUI is told neither the past nor any reason, so the story has a route of its own. */
export async function followStory(matchId, story, signal) {
  for (let after = 0; !signal.aborted; await pause(STORY_MS)) {
    if (document.hidden) continue;
    try {
      const path = `api/v1/zappy/story?match=${matchId}&after=${after}`;
      const { lines } = await call("GET", path, undefined, { signal });
      after = lines.at(-1)?.[0] ?? after;
      for (const [, tick, text] of lines.sort(asInReplay)) story.apply(tick, readStoredLine(text));
    } catch (error) {
      // The world is over. Of a lost connection, the page's frame tells.
      if (error instanceof Refused && error.status < 500) return;
    }
  }
}

/** The match in which a finished one's world goes on, if its recording was full. */
export async function sequelOf(matchId, signal) {
  const read = (path) => call("GET", `api/v1/matches/${matchId}${path}`, undefined, { signal });
  try {
    const { events: count } = await read("");
    const { events } = count > 1 ? await read(`/events?after=${count - 2}`) : { events: [] };
    return events.find(({ type }) => type === "continued")?.match;
  } catch {
    return undefined; // the page was left, or the match was never stored
  }
}
