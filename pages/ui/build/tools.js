// The row of tools, and the settings of the one in hand.

import { htmlPart } from "../world/svg.js";

const WAYS = { up: "↑ up", down: "↓ down", left: "← left", right: "→ right" };
const DRAG = "Click or drag.";

const TOOLS = {
  wall: { name: "Wall", icon: "■", hint: "Click or drag on the grid to paint. The exact values follow." },
  start: { name: "Start", icon: "S", hint: `${DRAG} With no start, episodes begin anywhere.` },
  terminal: { name: "Terminal", icon: "▣", hint: "Entering it ends the episode.", reward: "1" },
  reward: { name: "Reward", icon: "±", hint: "Paid on entering, in place of the step reward.", reward: "-5" },
  teleport: {
    name: "Teleport",
    icon: "↷",
    hint: "Drag from a cell to its target, or click one and then the other.",
    reward: "",
    choices: {
      when: ["On", { entering: "entering", leaving: "leaving" }],
      target: ["To", { cell: "a cell", start: "the start" }],
    },
  },
  wind: {
    name: "Wind",
    icon: "≋",
    hint: "It pushes each move made from the cell.",
    choices: {
      direction: ["Blows", { ...WAYS, none: "calm" }],
      strength: ["Cells", { 1: "1", 2: "2", 3: "3" }],
    },
  },
  arrow: {
    name: "Arrow",
    icon: "➜",
    hint: "Drag a route, or click to turn an arrow.",
    choices: {
      direction: ["Points", { along: "along the drag", ...WAYS, none: "any way" }],
      whose: ["Of", { policy: "the policy", behaviour: "the behaviour policy" }],
    },
  },
  erase: { name: "Erase", icon: "⌫", hint: `${DRAG} The cell becomes plain floor.` },
};

export class Tools {
  constructor(bar, panel, onChange) {
    this.onChange = onChange;
    this.parts = {};
    Object.entries(TOOLS).forEach(([tool, { name, icon }], at) => {
      const attributes = { type: "button", title: `${name} (${at + 1})`, "aria-keyshortcuts": at + 1 };
      const button = htmlPart(bar, "button", attributes);
      htmlPart(button, "span", { class: "icon", "aria-hidden": true }, icon);
      button.append(name);
      button.addEventListener("click", () => this.pick(tool));
      this.parts[tool] = { button, ...this.addSettings(panel, TOOLS[tool]) };
    });
  }

  addSettings(panel, { hint, reward, choices = {} }) {
    const settings = htmlPart(panel, "div", { class: "settings" });
    const fields = {};
    if (reward !== undefined) {
      const attributes = { value: reward, placeholder: "none", size: 4, maxlength: 20 };
      fields.reward = htmlPart(htmlPart(settings, "label", {}, "Reward"), "input", attributes);
    }
    for (const [key, [label, options]] of Object.entries(choices)) {
      fields[key] = htmlPart(htmlPart(settings, "label", {}, label), "select", { "aria-label": label });
      for (const [value, text] of Object.entries(options)) htmlPart(fields[key], "option", { value }, text);
      fields[key].addEventListener("change", this.onChange);
    }
    htmlPart(settings, "span", { class: "hint" }, hint);
    return { settings, fields };
  }

  pick(tool) {
    this.tool = tool;
    for (const [name, { button, settings }] of Object.entries(this.parts)) {
      button.setAttribute("aria-pressed", name === tool);
      settings.hidden = name !== tool;
    }
    this.onChange();
  }

  pickByKey(key) {
    const tool = Object.keys(TOOLS)[Number(key) - 1];
    if (tool) this.pick(tool);
    return Boolean(tool);
  }

  // The tool in hand and its settings; one that is blank or "none" is null.
  current() {
    const given = Object.entries(this.parts[this.tool].fields).map(([key, field]) => [
      key,
      field.value.trim(),
    ]);
    const settings = given.map(([key, value]) => [key, value === "" || value === "none" ? null : value]);
    return { tool: this.tool, ...Object.fromEntries(settings) };
  }
}

export const toolIcon = (tool) => TOOLS[tool].icon;
