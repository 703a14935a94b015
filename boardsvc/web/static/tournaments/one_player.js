// Registering one player by hand, and naming a client that is connected.

import { capital, h } from "../dom.js";
import { operate } from "../net.js";
import { choose, runPage } from "../page.js";
import { answer, attempt, field, form, nameInput, select, textInput } from "./forms.js";
import { gameTitle, merge, OPERATOR, PLAYERS, plainly, poll, section } from "./parts.js";

const LEVELS = ["easy", "normal", "hard"];
const CONSENTS = {
  "name-taken": ["It is the same player", "update"],
  "key-taken": ["Take the key", "reassign"],
  "address-taken": ["Take the address", "reassign"],
};

/** It asks before it takes over a name, a key or an address. Gives nobody if that is declined. */
async function register(fields, signal) {
  try {
    return (await operate("POST", PLAYERS, fields)).players;
  } catch (error) {
    const [label, consent] = CONSENTS[error.code] ?? [];
    if (!consent || fields[consent]) throw error;
    const agreed = await choose(plainly(error.message.split(";")[0]), [[label, true]], signal);
    return agreed ? register({ ...fields, [consent]: true }, signal) : [];
  }
}

const registering = (page, signal, registered) => (fields, form) =>
  attempt(page, async () => {
    const players = await register(fields, signal);
    if (!players.length) return null;
    form?.reset();
    await registered(players);
    return `Registered ${players[0].name}.`;
  });

export function showOnePlayer(root, signal, registered) {
  const levels = [["", "A client"], ...LEVELS.map((level) => [level, `${capital(level)} bot`])];
  const draw = (state) =>
    section(
      "One player, or a bot",
      form(
        "form.fields",
        registering(page, signal, registered),
        field("Name", nameInput()),
        field("Class", textInput("class", { placeholder: "optional" })),
        field("Played by", select({ name: "bot" }, "", levels)),
        field("Key", textInput("key", { placeholder: "made if left empty" })),
        field("Address", textInput("address", { placeholder: "such as 10.0.0.7" })),
        h("button", {}, "Add"),
      ),
      answer(state),
    );
  const page = runPage(root, signal, { initial: { busy: false, said: null }, reduce: merge, draw });
}

function machineRow([address, clients], { entrants, games }, name) {
  const player = entrants.find((each) => each.address === address);
  const connected = clients.filter((each) => each.connected).length;
  const kinds = [...new Set(clients.map(({ kind }) => gameTitle(games, kind)))];
  const input = {
    list: "entrant-names",
    value: clients.findLast((each) => each.name)?.name,
    placeholder: "Name",
    "aria-label": `Name of ${address}`,
  };
  const shared = `${connected} clients share this address. Only keys can tell them apart.`;
  return h(
    "li",
    { "data-key": address },
    h(
      "div",
      {},
      h("code", {}, address),
      connected > 0 && [" ", h("span.badge.playing", {}, "● Connected")],
      h("p.muted", {}, [...kinds, clients.at(-1).role].filter(Boolean).join(" · ")),
      connected > 1 && h("p.notice", {}, shared),
    ),
    player
      ? h("strong", {}, player.name)
      : form(
          "form.actions",
          (fields) => name(fields.name, address),
          nameInput(input),
          h("button", {}, "Name"),
        ),
  );
}

/** For boards that cannot send a key. Gives a function to call with the entrants as they change. */
export function showClients(root, signal, { games, kinds }, registered) {
  function name(name, address) {
    const known = page.state.entrants.find(
      (each) => each.name.localeCompare(name.trim(), [], { sensitivity: "accent" }) === 0,
    );
    const fields = known ? { id: known.id, address } : { name, address };
    return registering(page, signal, registered)(fields);
  }

  const draw = (state) =>
    section(
      "Boards that cannot send a key",
      h(
        "p.muted",
        {},
        state.clients.length
          ? "Name one, and whatever comes from its address is that player."
          : "Switch one on, and it appears here, to be known by its address.",
      ),
      h(
        "ul.machines",
        {},
        [...Map.groupBy(state.clients.toReversed(), ({ address }) => address)].map((machine) =>
          machineRow(machine, state, name),
        ),
      ),
      h(
        "datalist",
        { id: "entrant-names" },
        state.entrants
          .filter(({ bot, address }) => !bot && !address)
          .map(({ name }) => h("option", { value: name })),
      ),
      answer(state),
    );
  const page = runPage(root, signal, {
    initial: { games, clients: [], entrants: [], busy: false, said: null },
    reduce: merge,
    draw,
  });
  const path = `${OPERATOR}/clients?present=true&kind=${kinds}`;
  const read = async () => {
    if (root.checkVisibility())
      page.dispatch({ clients: (await operate("GET", path, undefined, { signal })).clients });
  };
  poll(signal, read, () => {});
  return (entrants) => page.dispatch({ entrants });
}
