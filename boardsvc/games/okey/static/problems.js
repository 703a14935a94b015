// The wire's errors, in a player's words.

import { pageLanguage } from "../console/language.js";
import { sentence } from "../console/net.js";
import { t } from "./turkish.js";

/** After these the server hangs up, or can be asked again, and the seat is still there. */
export const PASSING = ["shutdown", "moved", "journal-failure"];
export const SEAT_IS_GONE = ["no-such-room", "wrong-token", "removed"];

/** @param {{code: string, error?: string, hint?: string}} said */
export function problemOf({ code, error, hint }) {
  switch (code) {
    case "no-such-room":
      return t("No open room has that number. Its game may be over.");
    case "wrong-token":
      return t("Your seat in that room has gone to someone else.");
    case "removed":
      return t("The host has removed you from the room.");
    case "room-full":
      return t("That room is full.");
    case "seat-taken":
      return t("That seat is taken. Choose another.");
    case "token-needed":
    case "already-started":
      return t("That room's game has begun.");
    case "journal-failure":
      return t("The server cannot save moves just now. Try again in a moment.");
    case "out-of-turn":
    case "already-drawn":
    case "not-drawn":
    case "deal-over":
    case "too-late-to-show":
      return t("That came too late: the turn had moved on.");
    case "not-a-win":
      return t("Those tiles do not win. Arrange them again, or just throw.");
    case "too-much-chat":
      return t("Wait a moment before you say more.");
    case "shutdown":
    case "moved":
      return t("The server is stopping. Try again in a moment.");
    case "withdrawn":
      return t("The operator has withdrawn you from the tournament.");
    case "tournament-over":
      return t("You have no more games in this tournament.");
    case "unknown-key":
      return t("No registered player has that key.");
    case "game-over":
      return t("That game is over.");
    case "not-host":
      return t("Only the host can do that.");
    case "too-many-guesses":
      return t("Too many wrong tries came from your address. Wait a moment.");
    case "server-full":
    case "address-full":
      return t("The server has no room for you just now. Try again later.");
    case "banned":
      return t("The operator has banned your address for a time.");
    case "dropped":
      return t("The operator has closed your connection.");
    case "bad-name":
    case "bad-text":
      return t("That text is too long, or has a character that does not show.");
    default:
      // The server's own words are English, and are for a client's author.
      if (pageLanguage() === "en") return sentence(hint ?? error);
      return t("The server refused that ({code}).", { code });
  }
}
