// A link that works on another device, with its QR code.

import { readAddresses } from "./addresses.js";
import { h, svg } from "./dom.js";
import { t } from "./language.js";
import { call } from "./net.js";
import { pasteLine, wholeWords } from "./parts.js";

const QUIET_ZONE = 3;

/**
 * @typedef {object} Invitation
 * @property {string} url
 * @property {boolean} reachable False if only this computer can open it.
 * @property {string[]} [rows] The QR code, with a 1 for each dark square.
 */

/** `hash` is the page that it leads to. @returns {Promise<Invitation>} */
export async function invitationTo(hash, signal) {
  const { origin, reachable } = await readAddresses(signal);
  const url = (origin ?? location.origin) + location.pathname + hash;
  if (!reachable) return { url, reachable };
  const asked = call("POST", "api/v1/qr", { url }, { signal, retry: true });
  // A link that is too long for a code still works.
  return { url, reachable, rows: (await asked.catch(() => null))?.rows };
}

/** @param {Invitation} invitation */
export function qrCode({ url, rows }) {
  if (!rows) return null;
  const dark = (row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: { length }, index }) => `M${index} ${y + 0.5}h${length}`);
  const size = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  const label = t("QR code of {url}", { url });
  const drawing = svg("path", { d: rows.flatMap(dark).join("") });
  return svg("svg", { class: "qr", viewBox, role: "img", "aria-label": label }, drawing);
}

/** @param {Invitation | null} invitation */
export function drawInvitation(invitation, caption) {
  if (!invitation) return null;
  const { url, reachable } = invitation;
  // The user may close the sheet, which is no fault.
  const share = () => navigator.share({ url }).catch(() => {});
  const alone = t(
    "This server listens on this computer only, so the link works on no other device. Start it without --interface to play with friends.",
  );
  return h(
    "div.invitation",
    {},
    qrCode(invitation),
    h(
      "div.panel",
      {},
      reachable ? h("p", {}, caption) : h("p.notice", {}, wholeWords(alone)),
      reachable && navigator.share && h("button", { onclick: share }, t("Share")),
    ),
    pasteLine(url),
  );
}
