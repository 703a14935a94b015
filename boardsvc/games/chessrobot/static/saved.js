// The games that this browser plays. Their tokens are kept, so that a closed tab loses nothing.

import { holdSecret } from "../console/credentials.js";
import { call, Refused } from "../console/net.js";
import { remembered, rememberedList } from "../console/storage.js";
import { otherSide } from "./position.js";

const MOST = 50;
const NOT_OURS = [400, 403, 404, 410];
const games = rememberedList("chess-games", "id", MOST);
const nonce = remembered("chess-nonce", null);

/** @typedef {{id: number, token: string, sn?: string, side?: string, simulated?: boolean,
 *   invitation?: string, invited?: boolean, over?: boolean}} SavedGame `invitation` is a friend's token. */

/** @type {() => SavedGame[]} Newest first. */
export const savedGames = games.all;

/** @type {(id: number) => SavedGame | undefined} */
export const savedGame = games.find;

/** @type {(game: SavedGame) => void} */
export const saveGame = games.save;

/** @param {SavedGame} game */
export const sideOf = ({ side, invited }, { person }) =>
  side ?? (invited ? otherSide(person) : person);

/**
 * The match of a saved game, or null if that id is now another match's, as on a new data folder.
 *
 * @param {SavedGame} game
 */
export async function matchOf({ id, token }, signal) {
  try {
    await call("POST", "api/games/board", { id, token, detail: true }, { signal, retry: true });
  } catch (error) {
    if (!(error instanceof Refused && NOT_OURS.includes(error.status))) throw error;
    if (savedGame(id)?.token === token) games.forget(id);
    return null;
  }
  holdSecret(id, token);
  return call("GET", `api/v1/matches/${id}`, undefined, { signal });
}

/** One nonce serves until a start is answered, so that every repeat gets the same game. */
export function startNonce() {
  if (!nonce.read()) nonce.write(crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return nonce.read();
}

export const startAnswered = () => nonce.write(null);
