// The two ways in which a request fails, and how any error is put to a player.

import { t } from "./language.js";

const asSentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}`.replace(/[^.?!…]$/, "$&.");

/** There was no reply. If the request was `sent`, the server may have carried it out. */
export class Unreachable extends Error {
  name = "Unreachable";

  constructor(sent) {
    super(sent ? t("The connection to the server was lost.") : t("The server does not answer."));
    this.sent = sent;
  }
}

export class Refused extends Error {
  name = "Refused";

  constructor(status, message, code) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** Any error, or text, in words that can be shown to a player. */
export function sentence(error) {
  // How browsers word a file of the console that did not load.
  if (error instanceof TypeError && /fetch|import|load/i.test(error.message)) {
    return new Unreachable(false).message;
  }
  return asSentence(String(error?.message ?? error ?? "") || "Something went wrong");
}
