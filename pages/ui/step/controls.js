// The bar above a stepped scene, and the sheet with the rest of its controls.

import { htmlPart } from "../world/svg.js";
import { box, button, chooser, iconButton, openSheet, tableOf, write } from "./parts.js";

const SPEEDS = [1, 2, 5, 15, 60];
const KEY_HELP = [
  ["→  Page Down", "forward"],
  ["←  Page Up", "back"],
  ["↓  ↑", "the next or the last update"],
  ["Shift + →  ←", "the next or the last episode"],
  ["Space", "play or pause"],
  ["G", "hide each new number until the next press"],
  ["S", "steer the agent"],
  ["F", "present, or stop presenting"],
  ["N  P", "a lecture's next or previous scene"],
];

function layersOf({ sides, drawing, behaviour }) {
  const { V, ...others } = Object.assign({}, ...sides.map((side) => side.columns));
  const layers = [["value", V], ...Object.entries(others)];
  if (sides[0].exact.length) layers.push(["exact", "Exact"], ["error", "Error"], ["policy", "Policy"]);
  if (behaviour && drawing.behaviour) layers.push(["behaviour", "Behaviour"]);
  return layers;
}

export class Controls {
  // `steer` is null where there is no engine to steer with.
  constructor(parent, stepper, steer) {
    Object.assign(this, { stepper, steer });
    const { unit, rounds } = stepper.overview;
    const press = (by, stride) => () => {
      stepper.play(false);
      stepper.press({ by, stride });
    };
    this.root = box(parent, "pl-controls");
    const transport = box(this.root, "pl-transport pl-quiet");
    iconButton(transport, "first", `Previous ${unit}`, press(-1, "episode"));
    iconButton(transport, "back", "Back", press(-1));
    iconButton(transport, "on", "Forward", press(1));
    iconButton(transport, "last", `Next ${unit}`, press(1, "episode"));
    this.play = button(transport, "Play", () => stepper.play(), { class: "pl-play" });
    const speeds = SPEEDS.map((speed) => [speed, `${speed}/s`]);
    chooser(transport, "Speed", speeds, (speed) => Object.assign(stepper, { speed: Number(speed) })).value =
      stepper.speed;

    this.scrub = htmlPart(this.root, "input", {
      type: "range",
      min: 0,
      class: "pl-scrub pl-extra",
      "aria-label": "Place in the episode",
    });
    this.scrub.addEventListener("input", () =>
      stepper.press({ to: [stepper.cursor.episode, Number(this.scrub.value)] }),
    );
    const jump = htmlPart(this.root, "label", { class: "pl-jump pl-extra" }, `Go to ${unit} `);
    const most = stepper.unitOf(rounds - 1) + 1;
    this.number = htmlPart(jump, "input", { type: "number", min: 1, max: most, inputmode: "numeric" });
    this.number.addEventListener("focus", () => stepper.play(false));
    this.number.addEventListener("keydown", ({ key }) => key === "Enter" && this.number.blur());
    this.number.addEventListener("change", () => {
      const wanted = Math.max(Math.floor(Number(this.number.value)), 1);
      stepper.press({ to: [stepper.roundOf(Math.min(wanted, most) - 1), 0] });
      if (wanted > most) stepper.host.warn(`This scene goes as far as ${unit} ${most.toLocaleString("en")}.`);
    });
    this.status = box(this.root, "pl-status");
    this.badge = box(this.root, "pl-badge", "steered, not sampled");
    const tools = box(this.root, "pl-tools pl-quiet");
    this.layer = chooser(tools, "Shown on the map", layersOf(stepper.overview), (layer) =>
      stepper.set({ layer }),
    );
    button(tools, "More", () => openSheet(parent, "Stepping", (body, sheet) => this.fillSheet(body, sheet)));
    this.tools = tools;
  }

  fillSheet(body, sheet) {
    const { stepper } = this;
    const strides = [
      ["step", "step"],
      ["update", "update"],
      ["episode", stepper.overview.unit],
    ];
    const label = "Forward, Back and Play go by ";
    chooser(htmlPart(body, "label", {}, label), label, strides, (stride) => stepper.set({ stride })).value =
      stepper.cursor.stride;
    const guessing = htmlPart(body, "label");
    const guess = htmlPart(guessing, "input", { type: "checkbox" });
    guessing.append(" Hide each new number until the next press, so that the room can guess it");
    guess.checked = stepper.cursor.guess;
    guess.addEventListener("change", () => stepper.set({ guess: guess.checked, revealed: true }));
    if (this.steer) {
      button(body, "Steer the agent", () => {
        sheet.close();
        this.steer();
      });
    }
    tableOf(body, ["Key", "What it does"], KEY_HELP).className = "pl-keys";
    box(body, "pl-faint", "Click a state to see the returns or targets behind its estimate.");
  }

  draw() {
    const { chunk, cursor, place, playing, queue, overview } = this.stepper;
    const status = `${chunk.label} · ${chunk.frames[place].status}`;
    write(this.status, `${status} · γ = ${overview.gamma}${cursor.guess ? " · guessing" : ""}`);
    write(this.play, playing ? "Pause" : "Play");
    this.badge.hidden = chunk.origin !== "steered";
    this.layer.value = cursor.layer;
    if (!this.layer.value) this.layer.value = "value";
    if (queue.some((press) => press.to)) return status;
    this.scrub.max = chunk.total - 1;
    this.scrub.value = cursor.frame;
    this.scrub.setAttribute("aria-valuetext", status);
    const number = this.stepper.unitOf(cursor.episode) + 1;
    if (number !== this.shownNumber || this.number !== document.activeElement) this.number.value = number;
    this.shownNumber = number;
    return status;
  }
}
