// The seats that this browser holds. Every tab finds them, so none has to ask for a seat twice.

import { remembered } from "../console/page.js";

const MOST = 10;
const seats = remembered("okey-seats", []);

/** @typedef {{room: string, token?: string, slots?: (string | null)[], declares?: boolean}} SavedSeat */

/** @returns {SavedSeat | undefined} The seat in that room or, with none named, the newest. */
export const savedSeat = (room) => seats.read().find((seat) => !room || seat.room === room);

const otherSeats = (room) => seats.read().filter((seat) => seat.room !== room);

/** @param {SavedSeat} seat */
export const saveSeat = (seat) => seats.write([seat, ...otherSeats(seat.room)].slice(0, MOST));

export const forgetSeat = (room) => seats.write(otherSeats(room));
