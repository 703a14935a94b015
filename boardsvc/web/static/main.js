// The page's frame: which page the address asks for, and what is shown when that fails.

import { fill, h, toast } from "./dom.js";
import { drawHeader } from "./header.js";
import { showHistory } from "./history.js";
import { showInspector } from "./inspector.js";
import { setTranslated, t } from "./language.js";
import { showLobby } from "./lobby.js";
import { showMatch, showPlay } from "./match.js";
import { operator, pause, Refused, sentence, Unreachable } from "./net.js";
import { ask, questionBeforeLeaving } from "./page.js";
import { showReplay } from "./replay.js";
import { SCHOOL_PAGES } from "./tournaments/pages.js";

/** @type {[RegExp, Function][]} */
const PAGES = [
  [/^\/?$/, showLobby],
  [/^\/history$/, showHistory],
  [/^\/inspector(?:\/(\d+))?$/, showInspector],
  [/^\/match\/(\d+)$/, showMatch],
  [/^\/match\/(\d+)\/replay(?:\/(\d+))?$/, showReplay],
  [/^\/play\/([a-z0-9-]+)(?:\/(.+))?$/, showPlay],
  ...SCHOOL_PAGES,
];
const TOKEN_PREFIX = "#token=";
const RETRY_MS = 2000;

const main = document.querySelector("main");
let leaving = new AbortController();

const currentPath = () => location.hash.slice(1).split("?")[0];

function showProblem(root, text) {
  fill(
    root,
    h("section.card.empty", {}, h("p", {}, text), h("a", { href: "#/" }, t("To the lobby"))),
  );
}

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  if (location.hash.startsWith(TOKEN_PREFIX)) {
    const token = decodeURIComponent(location.hash.slice(TOKEN_PREFIX.length));
    history.replaceState(null, "", "#/"); // out of the address bar, and of any screenshot
    operator.token = token;
    return;
  }
  const path = currentPath();
  const root = h("div.page");
  fill(main, root);
  document.title = "boardsvc";
  drawHeader(path);
  setTranslated(false);
  const [pattern, show] = PAGES.find(([pattern]) => pattern.test(path)) ?? [];
  if (!show) return showProblem(root, "There is no such page.");
  try {
    await show(root, signal, ...pattern.exec(path).slice(1));
  } catch (error) {
    if (signal.aborted) return;
    const passing =
      error instanceof Unreachable || (error instanceof Refused && error.status >= 500);
    if (!passing) return showProblem(root, sentence(error));
    showProblem(root, `${sentence(error)} ${t("Trying again…")}`);
    await pause(RETRY_MS);
    if (!signal.aborted) route();
  }
}

async function navigate({ oldURL, newURL }) {
  const question = questionBeforeLeaving();
  if (question) {
    history.pushState(null, "", oldURL);
    if (!(await ask(question, t("Leave"), leaving.signal))) return;
    history.replaceState(null, "", newURL);
  }
  route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener("operatorchange", () => {
  drawHeader(currentPath());
  // Starting a play page again would give up its seat.
  if (!currentPath().startsWith("/play/")) route();
});
addEventListener("hashchange", navigate);
addEventListener("unhandledrejection", (event) => {
  // A refused click, or a page that was left, is no fault of the script's.
  const { reason } = event;
  const left = reason?.name === "AbortError";
  if (left || reason instanceof Refused || reason instanceof Unreachable) event.preventDefault();
  if (!left) toast(sentence(reason));
});
route();
