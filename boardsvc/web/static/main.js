// The page's frame: which view the address asks for, the theme, and the operator's token.

import { fill, h, toast } from "./dom.js";
import { showHistory } from "./history.js";
import { showInspector } from "./inspector.js";
import { showLobby } from "./lobby.js";
import { showMatch, showPlay } from "./match.js";
import { Refused, operator, pause } from "./net.js";
import { showReplay } from "./replay.js";

const PAGES = [
  [/^\/?$/, showLobby],
  [/^\/history$/, showHistory],
  [/^\/inspector(?:\/(\d+))?$/, showInspector],
  [/^\/match\/(\d+)$/, showMatch],
  [/^\/match\/(\d+)\/replay(?:\/(\d+))?$/, showReplay],
  [/^\/play\/([a-z0-9-]+)$/, showPlay],
];
const THEME = "boardsvc-theme";

const main = document.querySelector("main");
const lock = document.getElementById("lock");
let leaving = new AbortController();

function showProblem(root, text) {
  fill(root, h("section.card.empty", {}, h("p", {}, text), h("a", { href: "#/" }, "To the lobby")));
}

async function route() {
  if (location.hash.startsWith("#token=")) {
    const token = decodeURIComponent(location.hash.slice("#token=".length));
    history.replaceState(null, "", "#/"); // out of the address bar, and of any screenshot
    operator.token = token;
    return;
  }
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const path = location.hash.slice(1);
  const root = h("div.page");
  fill(main, root);
  document.title = "boardsvc";
  lock.hidden = !operator.token;
  for (const link of document.querySelectorAll("nav a")) {
    const here = link.hash.split("/")[1] === (path.split("/")[1] ?? "");
    link.ariaCurrent = here ? "page" : null;
  }
  const [pattern, show] = PAGES.find(([pattern]) => pattern.test(path)) ?? [];
  if (!show) return showProblem(root, "There is no such page.");
  try {
    await show(root, signal, ...pattern.exec(path).slice(1));
  } catch (error) {
    if (signal.aborted) return;
    const unreachable = error instanceof Refused ? error.status >= 500 : /fetch|load/i.test(error);
    showProblem(root, unreachable ? "The server does not answer. Trying again…" : error.message);
    if (unreachable) await pause(2000).then(() => signal.aborted || route());
  }
}

function setTheme(theme) {
  document.documentElement.style.colorScheme = theme ?? "";
}

document.getElementById("theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (localStorage.getItem(THEME) ?? system) === "dark" ? "light" : "dark";
  if (theme === system) localStorage.removeItem(THEME);
  else localStorage.setItem(THEME, theme);
  setTheme(localStorage.getItem(THEME));
});
lock.addEventListener("click", () => (operator.token = null));
addEventListener("operatorchange", route);
addEventListener("hashchange", () => {
  route();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
addEventListener("unhandledrejection", (event) => {
  // A refused click, or a page that was left, is no fault of the script's.
  if (event.reason instanceof Refused || event.reason?.name === "AbortError") event.preventDefault();
  toast(event.reason);
});
setTheme(localStorage.getItem(THEME));
route();
