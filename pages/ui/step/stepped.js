// A stepped scene. All that it shows follows from the engine's frames and the cursor.

import { htmlPart } from "../world/svg.js";
import { Controls } from "./controls.js";
import { Panel, walkOf } from "./panel.js";
import { box, write } from "./parts.js";
import { Past } from "./past.js";
import { Steering } from "./steering.js";
import { Stepper } from "./stepper.js";
import { Strip } from "./strip.js";

// A long graph is given more width: all of it, if it is a single row of states that fits.
function layoutOf({ drawing, sides }) {
  const across = drawing.kind === "graph" && Math.max(...drawing.places.map(([column]) => column)) + 1;
  if (across < 6 || drawing.shape === "block") return "pl-usual";
  const maps = sides.length > 1 || sides[0].companion ? 2 : 1;
  return drawing.shape === "line" && across * maps <= 18 ? "pl-chain" : "pl-wide";
}

export class SteppedView {
  // `deck` has colours, rest(cursor), say(text), warn(text), and where they apply ask, steer, leave and rounds.
  constructor(parent, opening, deck) {
    const { overview } = opening;
    const draw = () => this.draw();
    Object.assign(this, { deck, overview });
    const changed = () => {
      draw();
      deck.rest(this.stepper.cursor);
    };
    this.stepper = new Stepper(opening, deck.ask, {
      changed,
      warn: deck.warn,
      leave: deck.leave,
      rounds: deck.rounds,
    });
    this.past = new Past(this.stepper, opening, draw);
    this.canSteer = Boolean(deck.steer) && overview.steerable;

    this.root = box(parent, `pl-stepped pl-sides-${overview.sides.length} pl-of-${overview.drawing.kind}`);
    this.root.classList.add(layoutOf(overview));
    this.controls = new Controls(this.root, this.stepper, this.canSteer ? () => this.steer() : null);
    this.body = box(this.root, "pl-body");
    const maps = box(this.body, "pl-maps");
    const panels = box(this.body, "pl-panels");
    const colours = overview.sides.map((side) => deck.colours[side.name]);
    this.strip = new Strip(panels, overview, colours, draw);
    const select = (state) => this.select(state);
    this.panels = colours.map((colour, side) => new Panel({ maps, panels }, overview, side, colour, select));
    if (overview.notes.length) htmlPart(this.root, "p", { class: "pl-notes" }, overview.notes.join(" "));
    draw();
    this.stepper.prefetch();
  }

  get tools() {
    return this.controls.tools;
  }

  select(state) {
    if (this.steering) return this.steering.choose(state);
    const name =
      state === null || this.overview.drawing.terminal[state] ? null : this.overview.drawing.names[state];
    this.stepper.set({ selected: name === this.stepper.cursor.selected ? null : name });
  }

  draw() {
    const { stepper } = this;
    if (stepper.closed || this.steering) return;
    const status = this.controls.draw();
    const walk = walkOf(stepper);
    const found = this.overview.drawing.names.indexOf(stepper.cursor.selected);
    this.strip.draw(stepper);
    const spoken = this.panels.map((panel) => panel.draw(stepper, walk, found < 0 ? null : found, this.past));
    if (!stepper.playing) this.deck.say(`${status}. ${spoken.join(" ")}`);
    Object.assign(this.root.dataset, {
      episode: stepper.cursor.episode,
      frame: stepper.cursor.frame,
      held: stepper.tape.frames,
    });
    this.root.setAttribute("aria-busy", stepper.queue.length > 0 && !stepper.playing);
  }

  press(press) {
    this.stepper.play(false);
    this.stepper.press(press);
  }

  // True if the key was this view's.
  key(key) {
    const { stepper } = this;
    if (this.early) this.early.push(key);
    else if (this.steering) return this.steering.key(key);
    else if (key === " ") stepper.play();
    else if (key === "g") stepper.set({ guess: !stepper.cursor.guess, revealed: true });
    else if (key === "s" && this.canSteer) this.steer();
    else return false;
    return true;
  }

  async steer() {
    const { stepper, deck, overview } = this;
    stepper.play(false);
    const episode = Math.min(stepper.cursor.episode + (stepper.cursor.frame > 0), overview.rounds - 1);
    stepper.press({ to: [episode, 0] });
    this.early = []; // keys pressed before the moves arrive
    const table = await deck
      .ask({ kind: "moves", round: episode })
      .catch((error) => deck.warn(error.message));
    const early = this.early;
    this.early = null;
    if (!table || stepper.closed) return;
    const start = stepper.tape.find(episode, 0)?.episode.steps[0][0];
    const worlds = this.panels.flatMap((panel) => panel.worlds());
    this.setSteering(true);
    this.steering = new Steering(
      this.body,
      { drawing: overview.drawing, worlds, table, episode, start },
      (made) => {
        // The scene is opened anew with the episode in it, unless that fails or it is the same one again.
        if (made)
          deck
            .steer(made)
            .catch((error) => deck.warn(error.message))
            .finally(() => this.stopSteering(made));
        else this.stopSteering();
      },
    );
    write(this.controls.status, `episode ${episode + 1} · steering`);
    for (const key of early) this.steering?.key(key);
  }

  setSteering(steering) {
    this.root.classList.toggle("pl-is-steering", steering);
    this.controls.root.inert = steering;
  }

  stopSteering(made) {
    this.steering?.root.remove();
    this.steering = null;
    this.setSteering(false);
    if (made && !this.stepper.closed) this.stepper.press({ to: [made.episode, 0] });
    this.draw();
  }

  destroy() {
    this.stepper.close();
    this.strip.destroy();
    for (const panel of this.panels) panel.destroy();
    this.root.remove();
  }
}
