// Stands in for Unity's WebGL runtime: loads OkeyWebSocket.jslib, and polls it as frames would.
// It opens a room, prints each message up to its first prompt, and then waits for the close.

const fs = require("node:fs");

const [plugin, url] = process.argv.slice(2);
const heap = [null];
const library = {};
Object.assign(globalThis, {
  LibraryManager: { library },
  mergeInto: Object.assign,
  UTF8ToString: (pointer) => heap[pointer],
  lengthBytesUTF8: Buffer.byteLength,
  _malloc: () => heap.push(null) - 1,
  stringToUTF8: (text, pointer, size) => {
    heap[pointer] = Buffer.from(text).toString("utf8", 0, size - 1);
  },
});
require("node:vm").runInThisContext(fs.readFileSync(plugin, "utf8"));
globalThis.okeySockets = library.$okeySockets;

const string = (text) => heap.push(text) - 1;
const id = library.OkeySocketOpen(string(url));
let asked = false;
const frames = setInterval(() => {
  if (!asked && library.OkeySocketHasOpened(id)) {
    library.OkeySocketSend(id, string('{"action":"room","command":"create","bots":3,"name":"Ayşe"}\n'));
    asked = true;
  }
  const pointer = library.OkeySocketReceive(id);
  if (pointer) console.log(heap[pointer].trim());
  if (library.OkeySocketIsClosed(id)) {
    library.OkeySocketClose(id);
    clearInterval(frames);
  }
}, 10);
