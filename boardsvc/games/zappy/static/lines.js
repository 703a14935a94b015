// Reading a line of the GUI wire, in any dialect and from any server.

import { utf8 } from "../console/net.js";

/** `numbers` are the words as numbers, and `text(from)` is the rest of the line. */
export function readLine(line) {
  const [name, ...words] = line.replace(/\r$/, "").split(" ");
  return {
    name,
    words,
    numbers: words.map((word) => Number(word.replace("#", ""))),
    text: (from) => utf8(words.slice(from).join(" ")),
  };
}

/** The ritual that a `pie` line ends, taken out of `rituals`. */
export function takeRitual(rituals, x, y) {
  const index = rituals.findIndex((ritual) => ritual.x === x && ritual.y === y);
  return index < 0 ? null : rituals.splice(index, 1)[0];
}
