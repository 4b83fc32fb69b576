// Turns pointer and keys into strokes. What a stroke does to the world is decided on the server.

import { htmlPart, svgPart, wdClamp, wdRect } from "../world/svg.js";
import { createWorld, WD_KEY_MOVES } from "../world/world.js";
import { Outbox } from "./outbox.js";
import { Tools, toolIcon } from "./tools.js";

const CLOCKWISE = ["up", "right", "down", "left"];
const KEYS_HELP =
  "Arrow keys move, Space paints, Shift with an arrow paints as it goes, and 1 to 8 choose the tool.";
const canvases = new WeakMap();

const isSame = (a, b) => a[0] === b[0] && a[1] === b[1];
const wayFrom = (a, b) => (b[0] < a[0] ? "up" : b[0] > a[0] ? "down" : b[1] < a[1] ? "left" : "right");

// Places are [row, column].
class Canvas {
  constructor(parent) {
    this.root = htmlPart(parent, "div", { class: "canvas" });
    const top = htmlPart(this.root, "div", { class: "top" });
    this.bar = htmlPart(top, "div", { class: "bar", role: "group", "aria-label": "Painting tools" });
    const history = htmlPart(top, "div", { class: "bar history" });
    this.panel = htmlPart(this.root, "div", { class: "panel" });
    this.holder = htmlPart(this.root, "div", { class: "holder" });
    this.refusal = htmlPart(this.root, "div", { class: "refusal", role: "alert" });
    this.outbox = new Outbox((message) => this.send("edits", message));
    this.tools = new Tools(this.bar, this.panel, () => this.changeTool());
    this.buttons = {};
    for (const [tool, name, keys] of [
      ["undo", "Undo", "Ctrl+Z"],
      ["redo", "Redo", "Ctrl+Shift+Z"],
    ]) {
      this.buttons[tool] = htmlPart(history, "button", { type: "button", title: keys }, name);
      this.buttons[tool].addEventListener("click", () => this.travel(tool));
    }
    this.cursor = [0, 0];
    this.gestures = 0;
    this.listening = new AbortController();
    document.addEventListener("keydown", (event) => this.shortcut(event), { signal: this.listening.signal });
    this.tools.pick("wall");
  }

  show(data, send) {
    Object.assign(this, { data, send, drawing: data.drawing });
    this.outbox.settle(data.done);
    const { kind, rows, columns } = data.drawing;
    this.bar.hidden = this.panel.hidden = kind !== "grid";
    this.root.dataset.kind = kind;
    this.root.style.setProperty("--shape", kind === "grid" ? rows / columns : 1);
    this.refusal.textContent = data.refusal;
    this.cursor = [Math.min(this.cursor[0], (rows ?? 1) - 1), Math.min(this.cursor[1], (columns ?? 1) - 1)];
    if (this.world?.drawing.kind !== kind) this.addWorld();
    const identity = JSON.stringify([data.drawing, data.values]);
    if (identity !== this.identity) {
      this.world.redraw(data.drawing, {
        values: data.values,
        missing: "no finite value",
        arrows: this.whose(),
      });
    }
    this.identity = identity;
    this.drawMarks();
  }

  addWorld() {
    this.world?.destroy();
    this.marks = null;
    const options = { label: "Exact values", table: true, onLayout: () => this.drawMarks() };
    this.world = createWorld(this.holder, this.drawing, options);
    if (this.drawing.kind !== "grid") return;
    const { stage } = this.world;
    this.marks = svgPart(stage, "svg", { class: "marks", "aria-hidden": true });
    stage.tabIndex = 0;
    stage.setAttribute("role", "application");
    stage.setAttribute("aria-label", `Grid editor. ${KEYS_HELP}`);
    htmlPart(this.world.root, "div", { class: "keys", "aria-hidden": true }, KEYS_HELP);
    stage.addEventListener("pointerdown", (event) => {
      const place = this.placeOf(event);
      if (event.button !== 0 || !event.isPrimary || !isSame(place, this.inside(place))) return;
      stage.setPointerCapture(event.pointerId);
      this.begin(place);
    });
    stage.addEventListener("pointermove", (event) => {
      if (this.stroke && stage.hasPointerCapture(event.pointerId))
        this.extend(this.inside(this.placeOf(event)));
    });
    for (const type of ["pointerup", "pointercancel", "blur"])
      stage.addEventListener(type, () => this.finish());
    stage.addEventListener("keydown", (event) => this.key(event));
    stage.addEventListener("keyup", (event) => event.key === "Shift" && this.finish());
  }

  whose() {
    return this.tools.current().whose ?? "policy";
  }

  changeTool() {
    this.source = null;
    this.world?.update({ arrows: this.whose() });
    this.drawMarks();
  }

  placeOf(event) {
    const { left, top } = this.world.stage.getBoundingClientRect();
    return this.world.plan.cellAt(event.clientX - left, event.clientY - top).reverse();
  }

  inside([row, column]) {
    return [wdClamp(row, 0, this.drawing.rows - 1), wdClamp(column, 0, this.drawing.columns - 1)];
  }

  stateAt(place) {
    return this.drawing.places.findIndex(([column, row]) => isSame([row, column], place));
  }

  begin(place) {
    const stroke = { ...this.tools.current(), gesture: ++this.gestures };
    const kind = stroke.target === "cell" ? "link" : stroke.direction === "along" ? "route" : "brush";
    Object.assign(this, { stroke, kind, cursor: place, first: place, heading: null });
    if (kind === "brush") this.paint(place);
    this.drawMarks();
  }

  // A quick drag skips cells, so the straight way from the last one is filled in.
  extend(place) {
    const from = this.cursor;
    const spans = [0, 1].map((axis) => Math.abs(place[axis] - from[axis]));
    while (!isSame(this.cursor, place)) {
      const gone = [0, 1].map((axis) => (Math.abs(this.cursor[axis] - from[axis]) + 0.5) / spans[axis]);
      const axis = gone[0] < gone[1] ? 0 : 1;
      const next = [...this.cursor];
      next[axis] += Math.sign(place[axis] - from[axis]);
      this.heading = wayFrom(this.cursor, next);
      if (this.kind === "route") this.paint(this.cursor, { direction: this.heading });
      if (this.kind === "brush") this.paint(next);
      this.cursor = next;
    }
    this.drawMarks();
  }

  finish() {
    if (!this.stroke) return;
    if (this.kind === "route")
      this.paint(this.cursor, { direction: this.heading ?? this.turned(this.cursor) });
    if (this.kind === "link") {
      const from = isSame(this.first, this.cursor) ? this.source : this.first;
      if (from && !isSame(from, this.cursor))
        this.paint(from, { teleport: `r${this.cursor[0]}c${this.cursor[1]}` });
      this.source = from ? null : this.cursor;
    }
    this.stroke = null;
    this.outbox.flush();
    this.drawMarks();
  }

  turned(place) {
    const { drawing } = this;
    const chances = (drawing[this.whose()] ?? drawing.policy)[this.stateAt(place)] ?? [];
    const waiting = this.outbox.edits.findLast(
      (edit) => edit.tool === "arrow" && edit.cells.some((cell) => isSame(cell, place)),
    );
    const now = waiting?.direction ?? drawing.actions[chances.findIndex((chance) => chance > 0.5)];
    return CLOCKWISE[(CLOCKWISE.indexOf(now) + 1) % CLOCKWISE.length];
  }

  paint(place, settings = {}) {
    this.outbox.add({ ...this.stroke, ...settings, cells: [place] });
  }

  travel(tool) {
    this.finish();
    this.outbox.add({ tool });
    this.outbox.flush();
    this.drawMarks();
  }

  key(event) {
    const move = WD_KEY_MOVES[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (move) {
      const next = this.inside([this.cursor[0] + move[1], this.cursor[1] + move[0]]);
      if (event.shiftKey && !this.stroke) this.begin(this.cursor);
      if (this.stroke) this.extend(next);
      this.cursor = next;
    } else if (event.key === " " || event.key === "Enter") {
      this.finish();
      this.begin(this.cursor);
      this.finish();
    } else if (event.key === "Escape") this.source = null;
    else if (!this.tools.pickByKey(event.key)) return;
    event.preventDefault();
    this.drawMarks();
  }

  shortcut(event) {
    const key = event.key?.toLowerCase();
    const typing = event.composedPath()[0].matches?.("input:not([type=range]), textarea");
    if (typing || !(event.ctrlKey || event.metaKey) || !["y", "z"].includes(key)) return;
    event.preventDefault();
    this.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  }

  // Strokes that the server has yet to answer are shown at once, over the last world that it sent.
  drawMarks() {
    if (!this.data) return;
    const busy = this.outbox.edits.length > 0;
    this.root.setAttribute("aria-busy", busy);
    for (const tool of ["undo", "redo"])
      this.buttons[tool].setAttribute("aria-disabled", !this.data[tool] && !busy);
    if (!this.marks || !this.world.plan) return;
    const box = ([row, column]) => this.world.plan.cell(column, row);
    const mark = (place, kind) => svgPart(this.marks, "rect", { class: kind, ...wdRect(box(place)) });
    this.marks.replaceChildren();
    for (const { tool, cells = [] } of this.outbox.edits) {
      for (const place of cells) {
        const { x, y, h } = box(place);
        mark(place, tool === "wall" ? "wd-wall" : "waiting");
        if (tool !== "wall") svgPart(this.marks, "text", { x, y, "font-size": h / 2 }, toolIcon(tool));
      }
    }
    const linking = this.stroke && this.kind === "link";
    for (const place of linking ? [this.first, this.cursor] : this.source ? [this.source] : [])
      mark(place, "wd-source");
    mark(this.cursor, "cursor wd-lit-halo");
    mark(this.cursor, "cursor wd-lit");
    if (this.world.stage.matches(":focus-visible")) {
      const state = this.stateAt(this.cursor);
      this.world.pointAt(state < 0 ? null : state, true);
      if (state < 0) this.world.readout.textContent = `r${this.cursor[0]}c${this.cursor[1]}: wall`;
    }
  }

  destroy() {
    this.listening.abort();
    this.outbox.stop();
    this.world.destroy();
    this.root.remove();
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!canvases.has(parentElement)) canvases.set(parentElement, new Canvas(parentElement));
  canvases.get(parentElement).show(data, setTriggerValue);
  return () => {
    canvases.get(parentElement)?.destroy();
    canvases.delete(parentElement);
  };
}
