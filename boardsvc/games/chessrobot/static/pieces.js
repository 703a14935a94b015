// The six pieces, each on a square of 100: an outline to fill, and lines to draw over it.

import { svg } from "../console/dom.js";

const FOOT = "M24 88h52v-7c0-3-3-5-6-5H30c-3 0-6 2-6 5z";
const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const CROWN = [[19, 30], [35, 20], [50, 16], [65, 20], [81, 30]].map(([x, y]) => ball(x, y, 4));

const PIECES = {
  p: ["pawn", ["M44 48c0 12-5 21-11 28h34c-6-7-11-16-11-28z", "M36 50c0-10 28-10 28 0z", ball(50, 32, 11)]],
  r: ["rook", ["M28 18h10v8h7v-8h10v8h7v-8h10v17l-8 7v26l6 8H30l6-8V42l-8-7z"], "M39 42h22M39 68h22"],
  n: [
    "knight",
    ["M33 76c0-12 14-18 16-29-5 3-9 3-13 6l-5 5c-5 1-10-3-10-8 5-6 9-15 15-21l2-13 8 8 5-8 3 9c17 4 22 26 18 51z"],
    "M38 37l1-1M56 33c9 6 11 20 10 35",
  ],
  b: [
    "bishop",
    ["M50 20c10 8 17 17 17 27 0 7-4 11-8 14l3 7 5 8H33l5-8 3-7c-4-3-8-7-8-14 0-10 7-19 17-27z", ball(50, 16, 5)],
    "M55 34l-6 12M44 61h12",
  ],
  q: ["queen", ["M31 76L19 30l16 21V20l10 28 5-32 5 32 10-28v31l16-21-12 46z", ...CROWN], "M34 67h32"],
  k: [
    "king",
    [
      "M47 8h6v6h6v6h-6v10h-6V20h-6v-6h6z",
      "M50 52c-12-14-9-25 0-25s12 11 0 25z",
      "M33 76c-3-12-14-18-14-29 0-13 20-16 31 0 11-16 31-13 31 0 0 11-11 17-14 29z",
    ],
    "M50 51v16M35 67h30",
  ],
};

export const colourOf = (letter) => (letter < "a" ? "white" : "black");
export const nameOf = (letter) => `${colourOf(letter)} ${PIECES[letter.toLowerCase()][0]}`;

/** `letter` is as in a FEN. */
export function piece(letter) {
  const [, shapes, lines] = PIECES[letter.toLowerCase()];
  return svg(
    "svg",
    { viewBox: "0 0 100 100", class: `chessman ${colourOf(letter)}`, "aria-hidden": "true" },
    [...shapes, FOOT].map((d) => svg("path", { d })),
    lines && svg("path", { d: lines, class: "lines" }),
  );
}
