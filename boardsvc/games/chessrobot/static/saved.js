// The games that this browser started. Their tokens are kept, so that a closed tab loses nothing.

import { call, Refused } from "../console/net.js";
import { remembered } from "../console/page.js";

const MOST = 50;
const NOT_OURS = [400, 403, 404, 410];
const games = remembered("chess-games", []);
const nonce = remembered("chess-nonce", null);

/** @typedef {{id: number, token: string, sn?: string, side?: string, simulated?: boolean,
 *   invitation?: string, invited?: boolean}} SavedGame `invitation` is a friend's token. One who
 *   is `invited` has its own in the page's address, and saves nothing. */

/** @returns {SavedGame[]} Newest first. */
export const savedGames = () => games.read();

export const savedGame = (id) => savedGames().find((game) => game.id === id);

const otherGames = (id) => savedGames().filter((game) => game.id !== id);

/** @param {SavedGame} game */
export const saveGame = (game) => games.write([game, ...otherGames(game.id)].slice(0, MOST));

export const forgetGame = (id) => games.write(otherGames(id));

/**
 * The match of a saved game, or null if that id is now another match's, as on a new data folder.
 *
 * @param {SavedGame} game
 */
export async function matchOf({ id, token, invited }, signal) {
  try {
    await call("POST", "api/games/board", { id, token, detail: true }, { signal, retry: true });
  } catch (error) {
    if (!(error instanceof Refused && NOT_OURS.includes(error.status))) throw error;
    if (!invited) forgetGame(id);
    return null;
  }
  return call("GET", `api/v1/matches/${id}`, undefined, { signal });
}

/** One nonce serves until a start is answered, so that every repeat gets the same game. */
export function startNonce() {
  if (!nonce.read()) nonce.write(crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return nonce.read();
}

export const startAnswered = () => nonce.write(null);
