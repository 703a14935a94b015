// The addresses of the pages of tournaments and players.

import { showTournaments } from "./list.js";
import { showManage } from "./manage.js";
import { showPlayer } from "./player.js";
import { showTournament } from "./projector.js";
import { showSetup } from "./setup.js";

/** @type {[RegExp, Function][]} */
export const SCHOOL_PAGES = [
  [/^\/players\/(\d+)$/, showPlayer],
  [/^\/tournaments$/, showTournaments],
  [/^\/tournaments\/new$/, showSetup],
  [/^\/tournaments\/(\d+)$/, showTournament],
  [/^\/tournaments\/(\d+)\/manage$/, showManage],
];
