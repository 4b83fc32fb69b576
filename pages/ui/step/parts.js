// Small builders for the player. Text only ever goes in through textContent.

import { htmlPart, svgPart } from "../world/svg.js";

const ICONS = {
  first: "M4 4h2.5v12H4zM17 4v12L7.5 10z",
  back: "M13 3l1.8 1.8L9.6 10l5.2 5.2L13 17l-7-7z",
  on: "M7 3L5.2 4.8l5.2 5.2-5.2 5.2L7 17l7-7z",
  last: "M13.5 4H16v12h-2.5zM3 4v12l9.5-6z",
};

export const box = (parent, name, text = null) => htmlPart(parent, "div", { class: name }, text);

export function button(parent, text, action, attributes = {}) {
  const made = htmlPart(parent, "button", { type: "button", ...attributes }, text);
  made.addEventListener("click", action);
  return made;
}

export function iconButton(parent, icon, label, action) {
  const made = button(parent, null, action, { class: "pl-icon", "aria-label": label, title: label });
  svgPart(svgPart(made, "svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }), "path", { d: ICONS[icon] });
  return made;
}

// `options` are [value, text] pairs.
export function chooser(parent, label, options, action) {
  const made = htmlPart(parent, "select", { "aria-label": label, title: label });
  for (const [value, text] of options) htmlPart(made, "option", { value }, text);
  made.addEventListener("change", () => action(made.value));
  return made;
}

// Changing a text node in place spares the browser matching styles again.
export function write(element, text) {
  const node = element.firstChild;
  if (!node || !text) element.textContent = text;
  else if (node.data !== text) node.data = text;
}

// Fonts draw Unicode subscripts unevenly, and too small for a projector.
export function formula(element, text) {
  text.split(/([₀-₎ₐ-ₜ]+)/).forEach((part, at) => {
    if (at % 2) htmlPart(element, "sub", {}, part.normalize("NFKC"));
    else element.append(part);
  });
  return element;
}

// A region that scrolls must be within the keyboard's reach.
export const scroller = (parent, name, label) =>
  htmlPart(parent, "div", { class: `pl-scroll ${name}`, tabindex: 0, role: "group", "aria-label": label });

export function tableOf(parent, header, rows) {
  const table = htmlPart(parent, "table");
  const head = htmlPart(htmlPart(table, "thead"), "tr");
  for (const title of header) htmlPart(head, "th", { scope: "col" }, title);
  const body = htmlPart(table, "tbody");
  for (const cells of rows) {
    const row = htmlPart(body, "tr");
    for (const cell of cells) htmlPart(row, "td", {}, cell);
  }
  return table;
}

// A modal sheet that `fill` writes into. It is gone once closed.
export function openSheet(parent, title, fill) {
  const sheet = htmlPart(parent, "dialog", { class: "pl-sheet", "aria-label": title });
  const head = box(sheet, "pl-head");
  htmlPart(head, "strong", {}, title);
  button(head, "Close", () => sheet.close());
  fill(scroller(sheet, "pl-sheet-body", title), sheet);
  sheet.addEventListener("close", () => sheet.remove());
  sheet.addEventListener("click", (event) => event.target === sheet && sheet.close());
  sheet.showModal();
}
