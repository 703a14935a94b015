// The bar above every page. It is in the browser's language, whatever the page below it is in.

import { h, patch } from "./dom.js";
import { icon } from "./icons.js";
import { preferred, translator } from "./language.js";
import { operator } from "./net.js";
import { TURKISH } from "./turkish.js";

const THEME = "boardsvc-theme";
const t = translator(TURKISH, () => preferred);
const header = document.querySelector("header");

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (localStorage.getItem(THEME) ?? system) === "dark" ? "light" : "dark";
  if (theme === system) localStorage.removeItem(THEME);
  else localStorage.setItem(THEME, theme);
  applyTheme();
}

function lock() {
  operator.token = null;
}

/** `path` is that of the page on show. */
export function drawHeader(path) {
  const link = (name, text) => {
    const here = name === (path.split("/")[1] ?? "");
    return h("a", { href: `#/${name}`, "aria-current": here && "page" }, text);
  };
  const logo = h("img", { src: "static/console/icon.svg", alt: "" });
  const locking = { "aria-label": t("Lock"), title: t("Forget the operator's token") };
  const theming = { "aria-label": t("Switch between light and dark"), onclick: switchTheme };
  header.lang = preferred;
  patch(
    header,
    h("a.brand", { href: "#/", "aria-label": "boardsvc" }, logo, h("span", {}, "boardsvc")),
    h(
      "nav",
      { "aria-label": t("Pages") },
      link("", t("Lobby")),
      link("history", t("History")),
      link("tournaments", t("Tournaments")),
      link("inspector", t("Inspector")),
    ),
    operator.token && h("button.tool", { ...locking, onclick: lock }, icon("lock")),
    h("button.quiet", theming, "◐"),
  );
  document.getElementById("link").textContent = t("Reconnecting…");
}

applyTheme();
