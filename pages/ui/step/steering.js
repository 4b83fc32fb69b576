// Making an episode by hand. The moves on offer are the engine's, which checks the episode again at the end.

import { htmlPart } from "../world/svg.js";
import { box, button } from "./parts.js";

const ARROW_NAMES = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
const ARROW_SIGNS = { up: "↑", down: "↓", left: "←", right: "→" };

export class Steering {
  // `done` gets the episode, or null if it was given up.
  constructor(parent, { drawing, worlds, table, episode, start }, done) {
    Object.assign(this, { drawing, worlds, table, episode, done, taken: [] });
    this.start = table.starts.includes(start) ? start : table.starts[0];
    this.root = htmlPart(parent, "section", { class: "pl-steering", "aria-label": "Steering" });
    htmlPart(this.root, "strong", {}, `Steering episode ${episode + 1}`);
    this.told = htmlPart(this.root, "div", { class: "pl-steered", "aria-live": "polite" });
    this.offers = box(this.root, "pl-offers");
    this.hint = box(this.root, "pl-faint");
    const others = box(this.root, "pl-offers");
    button(others, "Undo (Backspace)", () => this.undo());
    this.stop = button(others, "Cut it off here (X)", () => this.finish());
    button(others, "Cancel (S)", () => done(null));
    this.draw();
  }

  get here() {
    return this.taken.at(-1)?.[1] ?? this.start;
  }

  take(move) {
    if (!move || this.sent) return;
    this.taken.push(move);
    this.draw();
    if (this.drawing.terminal[this.here] || this.taken.length === this.table.most) this.finish();
  }

  undo() {
    if (!this.sent) this.taken.pop();
    this.draw();
  }

  finish() {
    if (!this.taken.length || this.sent) return;
    this.sent = true;
    const { names, actions } = this.drawing;
    const moves = this.taken.map(([action, to, reward]) => [actions[action], names[to], reward]);
    this.done({ episode: this.episode, start: names[this.start], moves });
  }

  choose(state) {
    if (!this.taken.length && this.table.starts.includes(state) && state !== this.start) this.start = state;
    else this.take(this.table.moves[this.here].find((move) => move[1] === state));
    this.draw();
  }

  // True if the key was steering's.
  key(key) {
    const moves = this.table.moves[this.here];
    if (ARROW_NAMES[key]) this.take(moves.find((move) => move[3] === ARROW_NAMES[key]));
    else if (/^[1-9]$/.test(key)) this.take(moves[key - 1]);
    else if (key === "Backspace" || key === "PageUp") this.undo();
    else if (key === "PageDown") this.take(moves[0]);
    else if (key === "x") this.finish();
    else if (key === "s" || key === "Escape") this.done(null);
    else return false;
    return true;
  }

  draw() {
    const { names, actions } = this.drawing;
    const moves = this.table.moves[this.here];
    const steps = this.taken.map(([, to, , , reward]) => `, ${reward}, ${names[to]}`);
    this.told.textContent = (steps.length > 12 ? "…" : names[this.start]) + steps.slice(-12).join("");
    const hadFocus = this.offers.contains(document.activeElement);
    this.offers.replaceChildren();
    moves.forEach((move, at) => {
      const [action, to, , arrow, reward, chance] = move;
      const offer = button(this.offers, null, () => this.take(move));
      if (arrow || at < 9) htmlPart(offer, "kbd", {}, ARROW_SIGNS[arrow] ?? at + 1);
      offer.append(
        `${actions.length > 1 ? `${actions[action]}: ` : ""}to ${names[to]}, paid ${reward} (chance ${chance})`,
      );
    });
    if (hadFocus) this.offers.firstChild?.focus();
    const restart =
      !this.taken.length && this.table.starts.length > 1 ? " Click another state to start there." : "";
    this.hint.textContent = `Only what the policy and the world allow is offered.${restart}`;
    this.stop.disabled = !this.taken.length;
    const path = [this.start, ...this.taken.map((move) => move[1])];
    const marks = { agent: this.here, path, lit: null, sources: moves.map((move) => move[1]) };
    for (const world of this.worlds) world.update(marks);
  }
}
