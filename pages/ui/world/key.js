// What goes with the picture in words: its colour key, a state's description, and the same numbers as a table.

import { WD_SCALES, wdKnown, wdPrecise } from "./colours.js";
import { htmlPart } from "./svg.js";

export function wdValueText(drawing, shown, state) {
  if (drawing.terminal[state]) return "terminal";
  const value = shown.values?.[state];
  if (shown.texts?.[state] !== undefined) return shown.texts[state];
  if (!wdKnown(value)) return shown.values ? shown.missing : "";
  return wdPrecise(value) + (shown.untouched?.[state] ? " (initial value)" : "");
}

export function wdDescribe(drawing, shown, state) {
  const mark = drawing.marks?.find((each) => each.state === state) ?? {};
  const chances = drawing[shown.arrows]?.[state] ?? [];
  const facts = [
    wdValueText(drawing, shown, state),
    drawing.starts.includes(state) && "start",
    mark.reward && `pays ${mark.reward} on ${mark.when}`,
    mark.teleport && `teleports to ${mark.teleport.map((to) => drawing.names[to]).join(" or ")}`,
    mark.wind && `wind ${mark.wind.join(" ")}`,
    Math.max(...chances) > 0.5 && `${shown.arrows} ${drawing.actions[chances.indexOf(Math.max(...chances))]}`,
  ].filter(Boolean);
  return drawing.names[state] + (facts.length ? `: ${facts.join(", ")}` : "");
}

export function wdDrawKey(key, scale) {
  const round = (value) => wdPrecise(Math.abs(value) < 1e-9 * scale.size ? 0 : Number(value.toPrecision(3)));
  key.replaceChildren();
  htmlPart(key, "span", {}, round(scale.low));
  htmlPart(key, "span", {
    class: "wd-ramp",
  }).style.background = `linear-gradient(to right, ${WD_SCALES[scale.kind]})`;
  htmlPart(key, "span", {}, round(scale.high));
}

export function wdDrawTable(holder, drawing, shown, label) {
  holder.replaceChildren();
  const table = htmlPart(holder, "table");
  const head = htmlPart(htmlPart(table, "thead"), "tr");
  for (const title of ["State", label]) htmlPart(head, "th", { scope: "col" }, title);
  const body = htmlPart(table, "tbody");
  drawing.names.forEach((name, state) => {
    const row = htmlPart(body, "tr");
    htmlPart(row, "th", { scope: "row" }, name);
    htmlPart(row, "td", {}, wdValueText(drawing, shown, state));
  });
}
