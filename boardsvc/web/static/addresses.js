// Where the server is, and how its command is typed, for lines that are to be pasted.

import { call } from "./net.js";

const PLAIN = {
  addresses: {},
  command: "boardsvc",
  open_command: "boardsvc open",
  reachable: true,
};

export const readAddresses = (signal) =>
  call("GET", "api/v1/addresses", undefined, { signal }).catch(() => PLAIN);

/** How this window reached the server. */
export function readLocation() {
  const secure = location.protocol === "https:";
  const host = location.hostname.replace(/^\[|\]$/g, "");
  const port = Number(location.port) || (secure ? 443 : 80);
  return { host, port, secure, origin: location.origin, path: location.pathname };
}

export const botLine = (command, bot, host, port) =>
  `${command} bot ${bot} --host ${host} --port ${port}`;
