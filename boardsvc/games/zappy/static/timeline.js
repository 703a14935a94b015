// A recorded world as positions to seek among: one for each tick at which something happened.

import { readStoredLine } from "./lines.js";
import { Story } from "./story.js";
import { World } from "./world.js";

const SNAPSHOTS = 24;
const PLOT_POINTS = 200;

function framesOf(events) {
  const stored = events.flatMap(({ frames = [], reasons = [] }) => [...frames, ...reasons]);
  const frames = [];
  for (const [tick, text] of stored.sort((a, b) => a[0] - b[0])) {
    if (frames.at(-1)?.tick === tick) frames.at(-1).text += text;
    else frames.push({ tick, text });
  }
  return frames;
}

export function timeline(events) {
  const frames = framesOf(events);
  const { like, server, follows } = events.find(({ type }) => type === "began") ?? {};
  const sequel = events.find(({ type }) => type === "continued")?.match;
  const linesAt = (index) => frames[index].text.split("\n").map(readStoredLine);

  // One pass tells the whole story, and leaves snapshots, so that seeking back is quick.
  const [gap, sampleGap] = [SNAPSHOTS, PLOT_POINTS].map((count) =>
    Math.ceil(frames.length / count),
  );
  const snapshots = [];
  const progress = [];
  const story = new Story();
  let world = new World();
  let position = frames.length - 1;
  frames.forEach(({ tick }, index) => {
    story.joinedLate = !index && Boolean(server || follows);
    for (const line of linesAt(index)) {
      world.apply(line);
      story.apply(tick, line);
    }
    if (index % gap === 0) snapshots.push(world.copy());
    if (index % sampleGap === 0 || index === position) {
      progress.push([tick, world.scores()]);
    }
  });

  const positionOf = (tick) => frames.findIndex((frame) => frame.tick >= tick);
  const { northwards } = world;
  const always = {
    story,
    progress,
    like,
    server,
    foreign: Boolean(server),
    northwards,
    positionOf,
  };

  function at(index) {
    if (index < position || index - position > gap) {
      position = index - (index % gap);
      world = snapshots[position / gap].copy();
    }
    while (position < index) for (const line of linesAt(++position)) world.apply(line);
    const { tick } = frames[index];
    const view = { ...always, world, tick, follows, sequel };
    // Another server tells no ticks, so those of its world were reckoned from the time.
    return { view, label: `${server ? "About tick" : "Tick"} ${tick}` };
  }
  return { length: frames.length, at, stepMs: 40 };
}
