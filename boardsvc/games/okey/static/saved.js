// The seats that this browser holds. Every tab finds them, so none has to ask for a seat twice.

import { rememberedList } from "../console/storage.js";

const MOST = 10;
const seats = rememberedList("okey-seats", "room", MOST);

/**
 * @typedef {object} SavedSeat
 * @property {string} room
 * @property {string} token
 * @property {number} [matchId]
 * @property {(string | null)[]} [slots]
 * @property {boolean} [declares]
 * @property {boolean} [isPublic]
 * @property {number[]} [muted]
 * @property {boolean} [over] It is kept for its result and its rematch.
 */

/** @returns {SavedSeat | undefined} The seat in that room or, with none named, the newest in use. */
export const savedSeat = (room) =>
  room ? seats.find(room) : seats.all().find(({ over }) => !over);

/** @type {(seat: SavedSeat) => void} */
export const saveSeat = seats.save;

export const forgetSeat = seats.forget;
