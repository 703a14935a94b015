// A few short sounds, made on the spot, and the switch that silences them.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { remembered } from "./storage.js";

/** Each sound's notes: [hertz, when it starts, how long it rings], in seconds. */
const SOUNDS = {
  move: [
    [1300, 0, 0.03],
    [420, 0, 0.07],
  ],
  turn: [
    [660, 0.12, 0.2],
    [880, 0.25, 0.35],
  ],
  chat: [[1175, 0, 0.12]],
  end: [523, 659, 784, 1047].map((hertz, index) => [hertz, index * 0.12, 0.4]),
};
const LOUDNESS = 0.2;

const isOn = remembered("sound", true);
/** @type {AudioContext | undefined} */
let audio;

/** A browser lets a page make a sound only once the user has touched it. */
function wake() {
  if (!isOn.read()) return;
  audio ??= new AudioContext();
  audio.resume();
}

/** @param {keyof typeof SOUNDS} name */
export function playSound(name) {
  if (!isOn.read() || !navigator.userActivation.hasBeenActive) return;
  wake();
  for (const [frequency, delay, length] of SOUNDS[name]) {
    const start = audio.currentTime + delay;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(LOUDNESS, start).exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

// Safari wants the first sound to be asked for within a gesture.
addEventListener("click", () => document.querySelector("[data-key=sound]") && wake());

export function soundSwitch() {
  const onclick = ({ currentTarget }) => {
    isOn.write(!isOn.read());
    currentTarget.ariaPressed = String(isOn.read());
    playSound("move");
  };
  const named = { "aria-label": t("Sound"), title: t("Sound"), "data-key": "sound" };
  const pressed = { "aria-pressed": String(isOn.read()), "data-repeats": true };
  return h("button.tool.switch", { ...named, ...pressed, onclick }, icon("sound"));
}
