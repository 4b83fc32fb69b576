// A method's tables, a row for each state. Only the rows in view exist, so 900 states cost no more than nine.

import { wdFigures, wdKnown, wdNumber, wdPrecise } from "../world/colours.js";
import { htmlPart, wdClamp } from "../world/svg.js";
import { wdBlank } from "../world/world.js";
import { scroller, write } from "./parts.js";

const SPARE_ROWS = 4;

// Four figures, as in the equations, but every digit of a whole number.
const briefly = (value) =>
  Math.abs(value) >= 1000 && Math.abs(value) < 1e9 ? wdNumber(value, 0, 10) : wdPrecise(wdFigures(value, 4));

export class Ledger {
  constructor(parent, drawing, side, select) {
    this.names = drawing.names;
    const blank = wdBlank(drawing);
    this.states = side.seenAs.flatMap((seen, state) => (seen === state && !blank[state] ? [state] : []));
    this.side = side;
    this.root = scroller(parent, "pl-ledger", `Table of ${side.label}`);
    const table = htmlPart(this.root, "table");
    const titles = ["s", ...Object.values(side.columns), ...(side.exact.length ? ["exact"] : [])];
    const head = htmlPart(htmlPart(table, "thead"), "tr");
    for (const title of titles) htmlPart(head, "th", { scope: "col" }, title);
    // Columns of a fixed width cost less to lay out at every frame.
    const longest = Math.max(...this.states.map((state) => this.names[state].length));
    head.firstChild.style.width = `${wdClamp(1 + 0.58 * longest, 2, 8)}em`;
    const body = htmlPart(table, "tbody");
    const spacer = () => htmlPart(body, "tr", { "aria-hidden": "true" });
    this.above = spacer();
    this.rows = [];
    const addRow = () => {
      const [row, at] = [htmlPart(body, "tr"), this.rows.length];
      htmlPart(row, "th", { scope: "row" });
      for (const _ of titles.slice(1)) htmlPart(row, "td");
      row.addEventListener("click", () => select(this.states[this.first + at]));
      this.below.before(row);
      this.rows.push(row);
    };
    this.below = spacer();
    this.root.addEventListener("scroll", () => {
      this.top = this.root.scrollTop;
      if (this.shown) this.fill();
    });
    this.resizes = new ResizeObserver(() => {
      this.rowHeight = Number.parseFloat(getComputedStyle(head).height);
      this.height = this.root.clientHeight;
      const wanted = this.height ? Math.ceil(this.height / this.rowHeight) + SPARE_ROWS : 0;
      while (this.rows.length < Math.min(wanted, this.states.length)) addRow();
      if (this.shown) this.draw(this.shown);
    });
    this.resizes.observe(this.root);
    this.top = 0;
  }

  // shown: {tables, exact, untouched, lit, masked (the columns whose lit entry is being guessed)}
  draw(shown) {
    this.shown = shown;
    if (this.root.hidden || !this.rowHeight) return;
    const y = this.states.indexOf(this.side.seenAs[shown.lit]) * this.rowHeight;
    const room = this.height - 2 * this.rowHeight;
    if (y >= 0 && (y < this.top || y > this.top + room)) {
      const rows = Math.round((y - room / 2) / this.rowHeight);
      const last = this.states.length + 1 - Math.floor(this.height / this.rowHeight);
      this.top = wdClamp(rows, 0, Math.max(last, 0)) * this.rowHeight;
      this.fill();
      this.root.scrollTop = this.top;
    } else this.fill();
  }

  fill() {
    const { tables, exact, untouched, lit, masked } = this.shown;
    const spare = this.states.length - this.rows.length;
    this.first = wdClamp(Math.floor(this.top / this.rowHeight) - 1, 0, spare);
    this.above.style.height = `${this.first * this.rowHeight}px`;
    // With this slack, the end is reached by scrolling whole rows, and none is left half under the heading.
    const slack = (this.states.length + 1) * this.rowHeight > this.height ? this.height % this.rowHeight : 0;
    this.below.style.height = `${(spare - this.first) * this.rowHeight + slack}px`;
    const number = (value, missing) => (wdKnown(value) ? briefly(value) : missing);
    this.rows.forEach((row, at) => {
      const state = this.states[this.first + at];
      const isLit = state === this.side.seenAs[lit];
      const entries = Object.keys(this.side.columns).map((name) =>
        isLit && masked?.includes(name) ? "?" : number(tables[name][state], "no data"),
      );
      const texts = [this.names[state], ...entries, ...(exact ? [number(exact[state], "none")] : [])];
      for (const [column, text] of texts.entries()) write(row.cells[column], text);
      const name = isLit ? "pl-now" : tables.V[state] === null || untouched?.[state] ? "pl-faint" : "";
      if (row.className !== name) row.className = name;
    });
  }

  destroy() {
    this.resizes.disconnect();
  }
}
