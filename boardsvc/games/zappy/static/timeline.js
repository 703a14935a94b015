// A recorded world as positions to seek among: one for each tick at which something happened.

import { readLine } from "./lines.js";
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
  const like = events.find(({ type }) => type === "began")?.like;
  const linesAt = (index) => frames[index].text.split("\n").map(readLine);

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
    for (const line of linesAt(index)) {
      world.apply(line);
      story.apply(tick, line);
    }
    if (index % gap === 0) snapshots.push(world.copy());
    if (index % sampleGap === 0 || index === position) {
      progress.push([tick, world.teams.map((team) => world.score(team))]);
    }
  });

  function at(index) {
    if (index < position || index - position > gap) {
      position = index - (index % gap);
      world = snapshots[position / gap].copy();
    }
    while (position < index) for (const line of linesAt(++position)) world.apply(line);
    const { tick } = frames[index];
    return { view: { world, story, progress, tick, like }, label: `Tick ${tick}` };
  }
  return { length: frames.length, at, stepMs: 40 };
}
