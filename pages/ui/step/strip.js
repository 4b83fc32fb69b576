// The episode as a table with a column for each step, scrolled so that the step in hand is in view.

import { htmlPart, wdClamp } from "../world/svg.js";
import { box, formula, write } from "./parts.js";

const MOST_COLUMNS = 24;

export class Strip {
  constructor(parent, overview, colours, redraw) {
    Object.assign(this, { overview, colours, columns: 0 });
    this.root = box(parent, "pl-strip");
    const { names } = overview.drawing;
    const seenAs = overview.sides.find((side) => side.seenAs.some((seen, state) => seen !== state))?.seenAs;
    this.names = names.map((name, state) =>
      seenAs && seenAs[state] !== state ? `${name} as ${names[seenAs[state]]}` : name,
    );
    const ems = wdClamp(1 + 0.56 * Math.max(...this.names.map((name) => name.length)), 4.8, 8);
    this.resizes = new ResizeObserver(() => {
      const em = Number.parseFloat(getComputedStyle(this.root).fontSize);
      const columns = wdClamp(Math.floor((this.root.clientWidth / em - 3.8) / ems), 3, MOST_COLUMNS);
      if (columns === this.columns) return;
      this.columns = columns;
      requestAnimationFrame(redraw);
    });
    this.resizes.observe(this.root);
  }

  rowsOf({ chunk, cursor, hidden, place }) {
    const { steps, length, last, cutOff } = chunk.episode;
    const { walked } = chunk.frames[place];
    const taken = (field) => (t) => (t < walked ? (steps[t]?.[field] ?? "") : "");
    const [, , action, , ratio] = Object.values(steps)[0];
    const end = cutOff ? "cut off" : "end";
    const rows = [
      { title: "t", text: (t) => (t > walked ? "" : t === length ? end : String(t)) },
      {
        title: "sₜ",
        text: (t) => (t > walked ? "" : this.names[t === length ? last : steps[t]?.[0]]),
        states: true,
      },
      action !== null && { title: "aₜ", text: taken(2) },
      { title: this.overview.reward, text: taken(3) },
      ratio !== null && { title: "π/b", text: taken(4) },
    ];
    const reached = (frame) => typeof frame === "number" && frame <= cursor.frame;
    chunk.sides.forEach(({ sample, marks, says }, side) => {
      if (!sample) return;
      rows.push({
        title: sample,
        colour: this.colours[side],
        lit: says[place].t,
        text: (t) =>
          !reached(marks[t]?.[1]) ? "" : hidden && marks[t][1] === cursor.frame ? "?" : marks[t][0],
        skipped: (t) => reached(marks[t]?.[2]),
      });
    });
    return rows.filter(Boolean);
  }

  build(rows) {
    this.root.replaceChildren();
    const body = htmlPart(htmlPart(this.root, "table", { "aria-label": "The episode" }), "tbody");
    this.cells = rows.map(({ title, colour }) => {
      const row = htmlPart(body, "tr");
      const head = formula(htmlPart(row, "th", { scope: "row" }), title);
      if (colour) head.style.setProperty("--pl-method", colour);
      return Array.from({ length: this.columns }, () => htmlPart(row, "td"));
    });
  }

  draw(stepper) {
    const { episode, frames } = stepper.chunk;
    this.root.hidden = !episode;
    if (!episode || !this.columns) return;
    const rows = this.rowsOf(stepper);
    const shape = `${this.columns} ${rows.map((row) => row.title + row.colour)}`;
    if (shape !== this.shape) this.build(rows);
    this.shape = shape;
    const { t: now, walked } = frames[stepper.place];
    const ahead = walked < episode.length ? 2 : Math.floor(this.columns / 2);
    const first = wdClamp(
      (now ?? walked) + ahead + 1 - this.columns,
      0,
      Math.max(episode.length + 1 - this.columns, 0),
    );
    const samples = rows.filter((row) => row.skipped);
    rows.forEach((row, at) => {
      this.cells[at].forEach((cell, column) => {
        const t = first + column;
        write(cell, row.text(t) ?? "");
        const skipped = row.states
          ? samples.length && samples.every((each) => each.skipped(t))
          : row.skipped?.(t);
        const name = `${t === now ? "pl-now" : ""}${t === row.lit ? " pl-used" : ""}${skipped ? " pl-skipped" : ""}`;
        if (cell.className !== name) cell.className = name;
      });
    });
  }

  destroy() {
    this.resizes.disconnect();
  }
}
