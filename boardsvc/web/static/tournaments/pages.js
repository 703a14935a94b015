// The addresses of the pages of tournaments and players.

import { showTournaments } from "./list.js";
import { showManage } from "./manage.js";
import { showOwnPage } from "./own_page.js";
import { showPlayer } from "./player.js";
import { showTournament } from "./projector.js";
import { showRegister } from "./register.js";
import { showSetup } from "./setup.js";

/** @type {[RegExp, Function][]} */
export const SCHOOL_PAGES = [
  [/^\/me(?:\/(.+))?$/, showOwnPage],
  [/^\/players$/, showRegister],
  [/^\/players\/(\d+)$/, showPlayer],
  [/^\/tournaments$/, showTournaments],
  [/^\/tournaments\/new$/, showSetup],
  [/^\/tournaments\/(\d+)$/, showTournament],
  [/^\/tournaments\/(\d+)\/manage$/, showManage],
];
