// The wire's errors, in a player's words.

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
      return t("That came too late: the turn had moved on.");
    case "not-a-win":
      return t("Those tiles do not win. Arrange them again, or just throw.");
    case "too-much-chat":
      return t("Wait a moment before you say more.");
    case "shutdown":
    case "moved":
      return t("The server is stopping. Try again in a moment.");
    default:
      return sentence(hint ?? error);
  }
}
