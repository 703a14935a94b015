// EinStein as a Colyseus room, in its cheapest form: our wire's bytes, and no synchronised state.
// It stores nothing. The argument is the descriptor of a socket that listens.

const { Room, Server } = require("@colyseus/core");
const { WebSocketTransport } = require("@colyseus/ws-transport");
const { play, start } = require("./einstein.cjs");

const WIRE = 0;
const roll = () => 1 + Math.floor(Math.random() * 6);

class Einstein extends Room {
  maxClients = 2;
  seatReservationTimeout = 600;

  onCreate() {
    this.patchRate = null;
    this.onMessageBytes(WIRE, (client, bytes) => {
      const [, piece, cell] = Buffer.from(bytes).toString().split(",").map(Number);
      if (client === this.seats[this.game.side] && play(this.game, piece, cell, roll())) this.tell();
      else client.sendBytes(WIRE, Buffer.from("abort,"));
    });
  }

  onJoin() {
    if (this.clients.length < 2) return;
    this.lock();
    this.seats = [...this.clients];
    this.game = start(roll());
    this.tell();
  }

  tell() {
    const { cells, side, piece, winner } = this.game;
    this.seats.forEach((client, seat) => {
      const prompt = seat === side ? `move,${piece},` : "";
      const ending = seat === winner ? "win," : "lose,";
      client.sendBytes(WIRE, Buffer.from(`update,${cells},${winner === null ? prompt : ending}`));
    });
  }
}

// The benchmark stops this process between its rounds, and no client may time out by that.
const transport = new WebSocketTransport({ pingInterval: 0 });
transport.server.keepAliveTimeout = transport.server.headersTimeout = 0;
const server = new Server({ transport, greet: false });
server.define("einstein", Einstein);
server.listen({ fd: Number(process.argv[2]) });
