// A recorded world as positions to seek among: one for each tick at which something happened.

import { World } from "./world.js";

const SNAPSHOTS = 24;
const PLOT_POINTS = 200;

export function timeline(events) {
  const frames = [];
  for (const [tick, text] of events.flatMap((event) => event.frames ?? [])) {
    if (frames.at(-1)?.tick === tick) frames.at(-1).text += text;
    else frames.push({ tick, text });
  }
  const advance = (world, index) => frames[index].text.split("\n").forEach((line) => world.apply(line));

  // One pass leaves snapshots, so that seeking back does not start from the beginning.
  const [gap, sampleGap] = [SNAPSHOTS, PLOT_POINTS].map((count) => Math.ceil(frames.length / count));
  const snapshots = [];
  const progress = [];
  let world = new World();
  let position = frames.length - 1;
  frames.forEach(({ tick }, index) => {
    advance(world, index);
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
    while (position < index) advance(world, ++position);
    const { tick } = frames[index];
    return { view: { world, progress, tick }, label: `Tick ${tick}` };
  }
  return { length: frames.length, at, stepMs: 40 };
}
