// A world with a number and a colour for each state. It is built once for a size; an update touches only
// the cells that changed, and what moves (the agent, its path, the outlines) is on a layer of its own.

import { gridPlan, mapsPlan } from "./cells.js";
import { WD_LEAST_NUMBER, wdKnown, wdLettering, wdNumber, wdScale, wdShade } from "./colours.js";
import { graphPlan } from "./graph.js";
import { wdDescribe, wdDrawKey, wdDrawTable } from "./key.js";
import { htmlPart, svgPart, wdClamp, wdRect } from "./svg.js";

const WD_PLANS = { grid: gridPlan, maps: mapsPlan, graph: graphPlan };
const WD_PATH_STEPS = 200;
const WD_MOST_SQUEEZE = 0.65;
const WD_FOOT_HEIGHT = 26;
export const WD_KEY_MOVES = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

// options: label, onSelect(state), fit ("width": take the natural height, up to maxHeight), table, onLayout().
export function createWorld(container, drawing, options = {}) {
  return new WorldView(container, drawing, options);
}

// By state, whether it has no value to show: a terminal, or a teleport that nobody ever stands on.
export function wdBlank({ terminal, marks }) {
  const passing = new Set(marks?.filter((mark) => mark.passing).map((mark) => mark.state));
  return terminal.map((ends, state) => ends || passing.has(state));
}

class WorldView {
  constructor(container, drawing, options) {
    this.options = { label: "Values", maxHeight: 480, ...options };
    this.drawing = drawing;
    this.shown = { legend: true, missing: "no data" };
    this.pointed = null;
    this.root = htmlPart(container, "div", { class: `wd wd-${drawing.kind}` });
    this.root.classList.toggle("wd-fill", options.fit !== "width");
    this.stage = htmlPart(this.root, "div", { class: "wd-stage" });
    this.picture = svgPart(this.stage, "svg", { role: "img", "aria-label": this.options.label });
    this.overlay = svgPart(this.stage, "svg", { class: "wd-overlay", "aria-hidden": "true" });
    this.foot = htmlPart(this.root, "div", { class: "wd-foot" });
    this.key = htmlPart(this.foot, "span", { class: "wd-key" });
    this.readout = htmlPart(this.foot, "span", { class: "wd-readout" });
    if (options.table) this.addTable();
    this.listen();
    this.resizes = new ResizeObserver(() => requestAnimationFrame(() => this.layOut()));
    this.resizes.observe(this.root);
    this.layOut();
  }

  update(changes) {
    const before = this.shown;
    this.shown = { ...before, ...changes };
    if (before.legend !== this.shown.legend || before.arrows !== this.shown.arrows) this.layOut(true);
    else if (this.plan) this.paint();
  }

  redraw(drawing, changes = {}) {
    this.drawing = drawing;
    this.pointed = null;
    this.shown = { ...this.shown, ...changes };
    this.layOut(true);
  }

  destroy() {
    this.resizes.disconnect();
    this.root.remove();
  }

  layOut(always = false) {
    this.foot.hidden = !this.shown.legend && !this.options.table;
    const width = this.root.clientWidth;
    const room = this.options.fit === "width" ? this.options.maxHeight : this.root.clientHeight;
    const height = room - (this.foot.hidden ? 0 : WD_FOOT_HEIGHT);
    if (always) this.plan = null;
    if (width < 40 || height < 40 || (this.plan && width === this.width && height === this.height)) return;
    Object.assign(this, { width, height, plan: WD_PLANS[this.drawing.kind](this.drawing, width, height) });
    for (const layer of [this.picture, this.overlay]) {
      layer.replaceChildren();
      layer.setAttribute("width", this.plan.width);
      layer.setAttribute("height", this.plan.height);
    }
    this.foot.style.maxWidth = `${Math.max(this.plan.width, 400)}px`;
    this.buildCells();
    this.trail = ["wd-path-halo", "wd-path"].map((kind) => svgPart(this.overlay, "path", { class: kind }));
    this.focused = svgPart(this.overlay, "g");
    this.outlines = svgPart(this.overlay, "g");
    this.agent = svgPart(this.overlay, "circle", { class: "wd-agent" });
    this.scaleKey = this.focusedState = null;
    this.paint();
    this.options.onLayout?.();
  }

  buildCells() {
    const { drawing, plan } = this;
    const whose =
      this.shown.arrows === "behaviour" && drawing.behaviour === null ? "policy" : this.shown.arrows;
    this.blank = wdBlank(drawing);
    plan.under(svgPart(this.picture, "g"), whose);
    this.cellLayer = svgPart(this.picture, "g");
    this.cells = plan.boxes.map((box, state) => {
      if (!box) return null;
      const kind = drawing.terminal[state] ? "wd-terminal" : this.blank[state] ? "wd-passing" : "wd-empty";
      const group = svgPart(this.cellLayer, "g", { class: `wd-cell ${kind}`, "data-state": state });
      const tile = svgPart(group, "rect", { class: "wd-tile", ...wdRect(box) });
      if (drawing.terminal[state]) {
        svgPart(group, "rect", { class: "wd-inner", ...wdRect(box, -wdClamp(box.h * 0.07, 2, 4)) });
      }
      plan.decorate(group, state);
      if (this.blank[state]) return null;
      if (whose && drawing[whose]) plan.arrows(group, state, drawing[whose][state]);
      const at = { x: box.x + (plan.number.dx ?? 0), y: box.y + plan.number.dy };
      const text = svgPart(group, "text", { class: "wd-number", ...at });
      return { group, tile, text };
    });
    plan.over?.(svgPart(this.picture, "g", { class: "wd-over" }));
  }

  paint() {
    const { values, untouched, texts } = this.shown;
    const scale = wdScale(this.shown.scale, values, this.blank);
    const scaleKey = `${scale.kind} ${scale.low} ${scale.high}`;
    const rescaled = scaleKey !== this.scaleKey;
    if (rescaled) {
      this.scaleKey = scaleKey;
      this.lettering = wdLettering(scale, this.plan.number.width, this.plan.number.tallest);
      this.cellLayer.setAttribute("font-size", this.lettering.size);
      wdDrawKey(this.key, scale);
    }
    this.key.hidden = !values || !this.shown.legend || scale.low === scale.high;
    this.cells.forEach((cell, state) => {
      if (!cell) return;
      const value = wdKnown(values?.[state]) ? values[state] : null;
      const [faint, text] = [Boolean(untouched?.[state]), texts?.[state]];
      if (rescaled || value !== cell.value || faint !== cell.faint || text !== cell.override) {
        this.paintCell(Object.assign(cell, { value, faint, override: text }), scale);
      }
    });
    this.paintOverlay();
    if (this.table && !this.table.hidden)
      wdDrawTable(this.table, this.drawing, this.shown, this.options.label);
  }

  paintCell(cell, scale) {
    const { decimals, size, room } = this.lettering;
    // An overriding text may hide a number from the room, so its colour must not give it away.
    const plain = cell.value === null || cell.faint || cell.override !== undefined;
    const shade = plain ? null : wdShade(cell.value, scale);
    // A number longer than the scale foresaw is set smaller, so that −0.02 is not cut down to 0.0.
    const most = Math.floor(room / Math.max(WD_MOST_SQUEEZE, WD_LEAST_NUMBER / size));
    const text = cell.override ?? (cell.value === null || !size ? "" : wdNumber(cell.value, decimals, most));
    if (text !== cell.written) cell.text.textContent = text;
    const squeeze = text.length > room && size ? `${room / text.length}em` : "";
    if (squeeze !== cell.text.style.fontSize) cell.text.style.fontSize = squeeze;
    if (shade !== cell.shade) {
      cell.tile.style.fill = shade?.fill ?? "";
      cell.group.style.color = shade?.ink ?? "";
      cell.group.classList.toggle("wd-empty", plain);
    }
    cell.text.classList.toggle("wd-faint", cell.faint);
    Object.assign(cell, { shade, written: text });
  }

  paintOverlay() {
    const { path, agent, lit, selected, sources } = this.shown;
    const { boxes } = this.plan;
    // The agent stands in a corner and its path runs between the cells, so neither covers a minus sign.
    const spot = (box, aside) =>
      this.lettering.size ? [box.x - box.w * aside, box.y + box.h * aside] : [box.x, box.y];
    const walked = Array.from(path ?? []).slice(-WD_PATH_STEPS);
    const corners = this.drawing.kind === "graph" ? [] : walked.filter((state) => boxes[state]);
    const line = corners
      .map((state, at) => `${at ? "L" : "M"}${spot(boxes[state], 0.47).map(Math.round)}`)
      .join("");
    for (const part of this.trail) part.setAttribute("d", line);

    const here = boxes[agent];
    this.agent.setAttribute("r", here ? wdClamp(Math.min(here.w, here.h) * 0.15, 4.5, 12) : 0);
    if (here)
      this.agent.setAttribute(
        "transform",
        `translate(${spot(here, this.drawing.kind === "graph" ? 0.45 : 0.37)})`,
      );

    this.outlines.replaceChildren();
    const outline = (state, ...kinds) => {
      for (const kind of boxes[state] ? kinds : []) {
        svgPart(this.outlines, "rect", { class: kind, ...wdRect(boxes[state], 1) });
      }
    };
    if (this.drawing.kind === "graph") for (const state of new Set(walked)) outline(state, "wd-walked");
    for (const state of sources ?? []) outline(state, "wd-halo", "wd-source");
    outline(selected, "wd-halo", "wd-selected");
    outline(this.pointed, "wd-pointed");
    outline(lit, "wd-lit-halo", "wd-lit");

    const focus = this.pointed ?? selected ?? null;
    if (focus !== this.focusedState) {
      this.focusedState = focus;
      this.focused.replaceChildren();
      if (focus !== null) this.plan.focus?.(this.focused, focus, this.shown.arrows);
    }
    const told = this.pointed ?? (this.lettering.size ? null : (lit ?? selected ?? null));
    const hint = this.plan.hint ?? (this.shown.arrows && this.plan.arrowsMean) ?? "";
    const words = told === null ? hint || "" : wdDescribe(this.drawing, this.shown, told);
    if (words !== this.readout.textContent) this.readout.textContent = words;
  }

  pointAt(state, byKeyboard = false) {
    if (state === this.pointed || !this.plan) return;
    this.readout.setAttribute("aria-live", byKeyboard ? "polite" : "off");
    this.pointed = state;
    this.paintOverlay();
  }

  listen() {
    const stateOf = (event) => {
      const cell = event.target.closest("[data-state]");
      return cell ? Number(cell.dataset.state) : null;
    };
    this.stage.addEventListener("pointerover", (event) => this.pointAt(stateOf(event)));
    this.stage.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "touch" || this.pointAt(null),
    );
    const { onSelect, label } = this.options;
    if (!onSelect) return;
    this.stage.classList.add("wd-selectable");
    this.stage.tabIndex = 0;
    this.stage.setAttribute("role", "application");
    this.stage.setAttribute("aria-label", `${label}. Arrow keys move between states, and Enter picks one.`);
    // A click must not take the focus, or the arrow keys would stop stepping the page.
    this.stage.addEventListener("mousedown", (event) => event.preventDefault());
    this.stage.addEventListener("click", (event) => stateOf(event) === null || onSelect(stateOf(event)));
    this.stage.addEventListener("focus", () => this.pointAt(this.shown.selected ?? 0, true));
    this.stage.addEventListener("blur", () => this.pointAt(null));
    this.stage.addEventListener("keydown", (event) => {
      if (WD_KEY_MOVES[event.key])
        this.pointAt(this.neighbour(this.pointed ?? 0, WD_KEY_MOVES[event.key]), true);
      else if (event.key === "Enter" || event.key === " ") onSelect(this.pointed ?? 0);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  neighbour(state, [dx, dy]) {
    const from = this.plan.boxes[state];
    let [nearest, least] = [state, Number.POSITIVE_INFINITY];
    this.plan.boxes.forEach((box, other) => {
      if (!box || !from) return;
      const ahead = (box.x - from.x) * dx + (box.y - from.y) * dy;
      const cost = ahead + 3 * Math.abs((box.x - from.x) * dy + (box.y - from.y) * dx);
      if (ahead > 1 && cost < least) [nearest, least] = [other, cost];
    });
    return nearest;
  }

  addTable() {
    const { label } = this.options;
    this.table = htmlPart(this.root, "div", {
      class: "wd-table",
      tabindex: 0,
      role: "group",
      "aria-label": label,
    });
    this.table.hidden = true;
    const button = htmlPart(this.foot, "button", { type: "button", "aria-pressed": false }, "Table");
    button.addEventListener("click", () => {
      this.table.hidden = !this.table.hidden;
      button.setAttribute("aria-pressed", !this.table.hidden);
      this.paint();
    });
  }
}
