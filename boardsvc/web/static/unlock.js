// Asking for the operator's token, in place of a page that needs it.

import { readAddresses } from "./addresses.js";
import { h } from "./dom.js";
import { call, operator, sentence } from "./net.js";
import { runPage } from "./page.js";
import { pasteLine, problemLine } from "./parts.js";

const NO_FOLDER =
  "A server without one printed the link when it started, or was given BOARDSVC_OPERATOR_TOKEN.";

function draw({ title, openCommand, problem }, onsubmit) {
  const input = { type: "password", name: "token", required: true, autocomplete: "off" };
  return h(
    "form.card.narrow",
    { onsubmit },
    h("h1", {}, title),
    h("p", {}, "If the server has a data folder, this prints the operator's link there:"),
    pasteLine(openCommand),
    h("p.muted", {}, NO_FOLDER),
    h("label", {}, "Token or link", h("input", input)),
    problemLine(problem),
    h("button.primary", {}, "Unlock"),
  );
}

export async function showUnlock(root, signal, title) {
  const { open_command: openCommand } = await readAddresses(signal);
  const unlock = async (event) => {
    event.preventDefault();
    const typed = String(new FormData(event.target).get("token")).trim();
    const token = new URLSearchParams(typed.split("#")[1]).get("token") ?? typed;
    try {
      await call("GET", "api/v1/operator/clients?kind=-", undefined, { signal, token });
      operator.token = token;
    } catch (error) {
      dispatch(error.status === 401 ? "That is not this server's token." : sentence(error));
    }
  };
  const { dispatch } = runPage(root, signal, {
    initial: { title, openCommand, problem: "" },
    reduce: (state, problem) => ({ ...state, problem }),
    draw: (state) => draw(state, unlock),
  });
}
