// EinStein as a game of boardgame.io. The arguments are the descriptor of a socket that listens,
// and the URL of a PostgreSQL database if moves are to be stored.

const { INVALID_MOVE } = require("boardgame.io/core");
const { Server, SocketIO } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");
const { play, start } = require("./einstein.cjs");

const einstein = {
  name: "einstein",
  disableUndo: true,
  setup: ({ random }) => start(random.D6()),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    move: ({ G, random }, piece, cell) =>
      play(G, piece, cell, random.D6()) ? undefined : INVALID_MOVE,
  },
  endIf: ({ G }) => (G.winner === null ? undefined : { winner: G.winner }),
};

const [descriptor, url] = process.argv.slice(2);
const db = url ? new PostgresStore(url, { logging: false }) : undefined;
// The benchmark stops this process between its rounds, and no client may time out by that.
const socketOpts = { pingTimeout: 600_000, connectTimeout: 600_000 };
const server = Server({ games: [einstein], db, origins: [], transport: new SocketIO({ socketOpts }) });
server.run({ port: { fd: Number(descriptor) } });
