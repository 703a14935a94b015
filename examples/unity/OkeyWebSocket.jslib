// The browser's half of OkeyWebSocket.cs. Copy this file into Assets/Plugins.
// It is ES5, which is all that the Emscripten of older Unity versions reads.

mergeInto(LibraryManager.library, {
  $okeySockets: { next: 1, byId: {} },

  OkeySocketOpen__deps: ["$okeySockets"],
  OkeySocketOpen: function (url) {
    var MAX_QUEUED = 1024; // a hidden tab runs no frames, and so reads nothing
    var link = { socket: null, opened: false, closed: false, queue: [] };
    okeySockets.byId[okeySockets.next] = link;
    try {
      link.socket = new WebSocket(UTF8ToString(url));
      link.socket.onopen = function () {
        link.opened = true;
      };
      link.socket.onclose = function () {
        link.closed = true;
      };
      link.socket.onmessage = function (event) {
        if (link.queue.push(String(event.data)) >= MAX_QUEUED) link.socket.close();
      };
    } catch (error) {
      console.error(error); // such as ws:// from an https:// page
      link.closed = true;
    }
    return okeySockets.next++;
  },

  OkeySocketHasOpened__deps: ["$okeySockets"],
  OkeySocketHasOpened: function (id) {
    return okeySockets.byId[id].opened ? 1 : 0;
  },

  OkeySocketIsClosed__deps: ["$okeySockets"],
  OkeySocketIsClosed: function (id) {
    var link = okeySockets.byId[id];
    return link.closed && !link.queue.length ? 1 : 0;
  },

  // Unity frees the string once it has copied it.
  OkeySocketReceive__deps: ["$okeySockets"],
  OkeySocketReceive: function (id) {
    var text = okeySockets.byId[id].queue.shift();
    if (text === undefined) return 0;
    var size = lengthBytesUTF8(text) + 1;
    var pointer = _malloc(size);
    stringToUTF8(text, pointer, size);
    return pointer;
  },

  OkeySocketSend__deps: ["$okeySockets"],
  OkeySocketSend: function (id, text) {
    var socket = okeySockets.byId[id].socket;
    if (socket.readyState === WebSocket.OPEN) socket.send(UTF8ToString(text));
  },

  OkeySocketClose__deps: ["$okeySockets"],
  OkeySocketClose: function (id) {
    var socket = okeySockets.byId[id].socket;
    if (socket) socket.close();
    delete okeySockets.byId[id];
  },
});
