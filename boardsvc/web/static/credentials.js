// What this browser can prove: that it is the operator's, an entrant's, or a player's in a match.

import { remembered, rememberedList } from "./storage.js";

const TOKEN = "boardsvc-operator";
const MOST_SECRETS = 50;
const OF_A_MATCH = /^api\/(?:v1\/matches|games)\/(\d+)\b/;

const announceOperator = () => dispatchEvent(new Event("operatorchange"));

export const operator = {
  get token() {
    return localStorage.getItem(TOKEN);
  },
  set token(token) {
    if (token) localStorage.setItem(TOKEN, token);
    else localStorage.removeItem(TOKEN);
    announceOperator();
  },
};

// Another tab has locked or unlocked. A null key means that the storage was cleared.
addEventListener("storage", ({ key }) => (key ?? TOKEN) === TOKEN && announceOperator());

/** Only for this tab, as the next person at a shared computer is someone else. */
export const playerKey = remembered("player-key", null, sessionStorage);

const secrets = rememberedList("match-secrets", "match", MOST_SECRETS);

/** From the internet, a match can be read only with one of its secrets. */
export const holdSecret = (match, secret) => secret && secrets.save({ match, secret });

/** What lets a visitor from the internet read `path`, if this browser has anything that does. */
export function credentialFor(path) {
  const match = Number(OF_A_MATCH.exec(path)?.[1]);
  // A game's own routes may give the header another meaning, as chess does for a robot's key.
  if (!match && !path.startsWith("api/v1/")) return null;
  return secrets.find(match)?.secret || operator.token || playerKey.read();
}
