// The positions of a stored match, for its replay.

import { capital } from "./dom.js";
import { call } from "./net.js";

// A chess view has all the moves so far, so all of a long game's views would be many megabytes.
const VIEWS_A_REQUEST = 25;
const REQUESTS_KEPT = 40;

/**
 * @typedef {object} Positions
 * @property {number} length
 * @property {(index: number) => Promise<{view: any, label: string}>} at
 * @property {number} [stepMs]
 */

/** @returns {Promise<Positions>} */
export async function positionsOf(id, viewer, signal) {
  const read = async (query) =>
    (await call("GET", `api/v1/matches/${id}/events?${query}`, undefined, { signal })).events;
  if (viewer.timeline) {
    const timeline = viewer.timeline(await read("views=true"));
    const { length, stepMs } = timeline;
    return { length, stepMs, at: async (index) => timeline.at(index) };
  }

  const { isStep = () => true, stepLabel = ({ type }) => capital(type) } = viewer;
  const events = await read("");
  const steps = events.filter(isStep).map(({ number }) => number);
  const kept = new Map();

  async function at(index) {
    const first = steps[index] - (steps[index] % VIEWS_A_REQUEST);
    if (!kept.has(first)) {
      const after = first ? first - 1 : "";
      kept.set(first, await read(`views=true&after=${after}&limit=${VIEWS_A_REQUEST}`));
    }
    const event = kept.get(first).find(({ number }) => number === steps[index]);
    if (kept.size > REQUESTS_KEPT) kept.delete(kept.keys().next().value);
    return { view: viewer.stepView?.(event, events) ?? event.view, label: stepLabel(event) };
  }
  return { length: steps.length, at };
}
