// Reading a line of the GUI wire, in any dialect and from any server.

const decoder = new TextDecoder();

/** `numbers` are the words as numbers, and `text(from)` is the rest of the line. */
export function readLine(line) {
  const [name, ...words] = line.replace(/\r$/, "").split(" ");
  return {
    name,
    words,
    numbers: words.map((word) => Number(word.replace("#", ""))),
    text: (from) => words.slice(from).join(" "),
  };
}

/** A line of a record or a story, which has one character for each byte. */
export function readStoredLine(line) {
  if (!/[\x80-\xff]/.test(line)) return readLine(line);
  return readLine(decoder.decode(Uint8Array.from(line, (byte) => byte.charCodeAt(0))));
}
