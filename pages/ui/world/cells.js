// Plans for pictures made of cells: a grid, and Blackjack's two maps.
// A plan has a size, a box for each state, and functions that draw what is not a number.

import { svgPart, wdClamp, wdCurve, wdRect } from "./svg.js";

const WD_WAYS = { up: [0, -1, "↑"], down: [0, 1, "↓"], left: [-1, 0, "←"], right: [1, 0, "→"] };
const WD_MOST_TELEPORT_LINES = 6;

function wdLattice(left, top, w, h) {
  const gap = Math.min(w, h) > 30 ? 3 : Math.min(w, h) > 9 ? 1 : 0;
  const round = Math.min(w, h) > 14 ? Math.min(w, h, 70) * 0.09 : 0;
  return (column, row) => ({
    x: left + (column + 0.5) * w,
    y: top + (row + 0.5) * h,
    w: w - gap,
    h: h - gap,
    round,
  });
}

export function gridPlan(drawing, width, height) {
  const { rows, columns, places } = drawing;
  const [left, top] = [rows > 10 ? 27 : 21, 17];
  const [across, down] = [(width - left - 4) / columns, (height - top - 4) / rows];
  const w = Math.max(Math.min(across, down * (down < 44 ? 1.7 : 1.1), 150), 1);
  const h = Math.max(Math.min(down, w * (w < 60 ? 1.25 : 1)), 1);
  const cell = wdLattice(left, top, w, h);
  const boxes = places.map(([column, row]) => cell(column, row));
  const marks = new Map(drawing.marks.map((mark) => [mark.state, mark]));
  const starts = new Set(drawing.starts);
  const side = Math.min(w, h);
  const small = wdClamp(side * 0.19, 9, 16);
  const roomy = side >= 32;
  const hasCorners = side >= 26;

  function under(layer) {
    const open = new Set(places.map(([column, row]) => row * columns + column));
    for (let row = 0; row < rows; row++) {
      if (row % (h < 13 ? 5 * Math.ceil(3 / h) : 1) === 0) {
        svgPart(layer, "text", { class: "wd-axis wd-end", x: left - 4, y: cell(0, row).y }, `r${row}`);
      }
      for (let column = 0; column < columns; column++) {
        if (!open.has(row * columns + column))
          svgPart(layer, "rect", { class: "wd-wall", ...wdRect(cell(column, row)) });
      }
    }
    for (let column = 0; column < columns; column += w < 23 ? 5 * Math.ceil(5 / w) : 1) {
      svgPart(layer, "text", { class: "wd-axis", x: cell(column, 0).x, y: 8 }, `c${column}`);
    }
  }

  function decorate(group, state) {
    const [box, mark] = [boxes[state], marks.get(state) ?? {}];
    const look = drawing.aliased.findIndex((members) => members.includes(state));
    const wind = mark.wind && WD_WAYS[mark.wind[0]][2] + (mark.wind[1] > 1 ? mark.wind[1] : "");
    const line = (text, dy, size, kind = "wd-mark") =>
      svgPart(group, "text", { class: kind, x: box.x, y: box.y + dy * box.h, "font-size": size }, text);
    if (drawing.terminal[state] || mark.passing) {
      const word = mark.passing ? `→ ${drawing.names[mark.teleport[0]]}` : "end";
      const fit = (text, most) => Math.min(most, (1.5 * box.w) / Math.max(text.length, 2));
      if (mark.reward) line(mark.reward, roomy ? -0.12 : 0, fit(mark.reward, side * (roomy ? 0.3 : 0.6)));
      if (roomy) line(word, mark.reward ? 0.2 : 0, fit(word, small * (mark.reward ? 1 : 1.2)), "wd-word");
      return;
    }
    const corners = [
      [starts.has(state) && "S", -1, -1],
      [mark.reward, 1, -1],
      [wind && `≋${wind}`, -1, 1],
      [(mark.teleport ? "↷" : "") + (look < 0 ? "" : `≈${look + 1}`), 1, 1],
    ].filter(([text]) => text);
    if (!hasCorners && corners.length) {
      // In the value's place, a bare reward would be read as the value.
      const text = corners[0][0].replace("≋", "").replace(/^[+−\d]/, "r$&");
      group.classList.add("wd-marked");
      line(text, 0, Math.min(box.h * 0.8, (1.6 * box.w) / text.length));
    }
    for (const [text, dx, dy] of hasCorners ? corners : []) {
      const at = {
        x: box.x + dx * (box.w / 2 - 3),
        y: box.y + dy * (box.h / 2 - small * (roomy ? 0.7 : 0.5)),
      };
      svgPart(
        group,
        "text",
        { class: `wd-mark ${dx < 0 ? "wd-start" : "wd-end"}`, ...at, "font-size": small },
        text,
      );
    }
  }

  function over(layer) {
    const jumps = drawing.marks.flatMap(({ state, teleport }) => (teleport ?? []).map((to) => [state, to]));
    for (const [from, to] of jumps.length <= WD_MOST_TELEPORT_LINES ? jumps : []) {
      if (from === to) continue;
      const inner = (box) => ({ ...box, w: box.w * 0.72, h: box.h * 0.72 });
      const { line, head } = wdCurve(
        inner(boxes[from]),
        inner(boxes[to]),
        side * 0.42,
        wdClamp(side / 5, 6, 11),
      );
      svgPart(layer, "path", { class: "wd-jump-halo", d: line });
      svgPart(layer, "path", { class: "wd-jump", d: line });
      svgPart(layer, "path", { class: "wd-jump-head", d: head });
    }
  }

  // A pointer for each action, whose area is its chance. They sit on the cell's sides if those are free of
  // the number, and otherwise back to back above it.
  function arrows(group, state, chances) {
    const box = boxes[state];
    const replacesNumber = h < 26 && !marks.has(state) && !starts.has(state);
    const huddled = replacesNumber || (w < 76 && h >= 26);
    if (Math.max(...chances) - Math.min(...chances) < 0.001 && side < 44) return;
    if (replacesNumber) group.classList.add("wd-marked");
    const full = huddled ? wdClamp(h * (replacesNumber ? 0.45 : 0.19), 4, 10) : wdClamp(side * 0.14, 5, 13);
    const hub = {
      x: box.x - (marks.get(state)?.reward ? w * 0.22 : 0),
      y: box.y - (replacesNumber ? 0 : box.h * 0.31),
    };
    const pointers = drawing.actions.map((action, index) => {
      if (chances[index] < 0.03) return "";
      const [dx, dy] = WD_WAYS[action];
      const size = Math.sqrt(chances[index]) * full * (huddled && chances[index] < 0.6 ? 0.75 : 1);
      const reach = chances[index] < 0.6 ? size * 2 : size / 2;
      const tip = huddled
        ? { x: hub.x + dx * reach, y: hub.y + dy * reach }
        : { x: box.x + dx * (box.w / 2 - 2), y: box.y + dy * (box.h / 2 - 2) };
      const base = { x: tip.x - dx * size, y: tip.y - dy * size };
      const [sx, sy] = [dy * size * 0.6, dx * size * 0.6];
      return `M${tip.x},${tip.y}L${base.x + sx},${base.y + sy}L${base.x - sx},${base.y - sy}Z`;
    });
    svgPart(group, "path", { class: "wd-arrow", d: pointers.join("") });
  }

  return {
    width: left + columns * w + 4,
    height: top + rows * h + 4,
    boxes,
    number: {
      width: w * (w >= 76 ? 0.74 : 0.92),
      tallest: Math.min(h * (roomy ? 0.34 : hasCorners && marks.size ? 0.46 : 0.56), 32),
      dy: 0,
    },
    under,
    decorate,
    over,
    arrows,
    cell,
    cellAt: (x, y) => [Math.floor((x - left) / w), Math.floor((y - top) / h)],
  };
}

export function mapsPlan(drawing, width, height) {
  const { across, down, titles } = drawing;
  const [left, top, bottom] = [38, 22, 34];
  const sized = (perRow) => {
    const w = (width / perRow - left - 4) / across.ticks.length;
    const h = (height / (titles.length / perRow) - top - bottom) / down.ticks.length;
    return { perRow, w: wdClamp(w, 1, h * 2.4), h: wdClamp(h, 1, Math.min(w * 1.1, 52)) };
  };
  const legible = ({ w, h }) => Math.min(w / 1.7, h);
  const { perRow, w, h } = [sized(titles.length), sized(1)].sort((a, b) => legible(b) - legible(a))[0];
  const [panelWidth, panelHeight] = [
    left + across.ticks.length * w + 4,
    top + down.ticks.length * h + bottom,
  ];
  const panels = titles.map((_, at) =>
    wdLattice((at % perRow) * panelWidth + left, Math.floor(at / perRow) * panelHeight + top, w, h),
  );
  const boxes = drawing.places.map((place) => place && panels[place[2]](place[0], place[1]));

  function under(layer) {
    panels.forEach((cell, at) => {
      const [first, last] = [cell(0, 0), cell(across.ticks.length - 1, down.ticks.length - 1)];
      const [x, y, foot] = [(first.x + last.x) / 2, (first.y + last.y) / 2, last.y + h / 2];
      const turned = `translate(${first.x - w / 2 - 29},${y}) rotate(-90)`;
      svgPart(layer, "text", { class: "wd-title", x, y: first.y - h / 2 - 11 }, titles[at]);
      svgPart(layer, "text", { class: "wd-axis", x, y: foot + 23 }, across.title);
      svgPart(layer, "text", { class: "wd-axis", transform: turned }, down.title);
      across.ticks.forEach((tick, column) => {
        svgPart(layer, "text", { class: "wd-axis", x: cell(column, 0).x, y: foot + 9 }, tick);
      });
      down.ticks.forEach((tick, row) => {
        svgPart(layer, "text", { class: "wd-axis wd-end", x: first.x - w / 2 - 3, y: cell(0, row).y }, tick);
      });
    });
  }

  // The share of the cell's foot that is underlined is the chance of the first action.
  function arrows(group, state, chances) {
    const { x, y, width, height } = wdRect(boxes[state], -1.5);
    svgPart(group, "rect", {
      class: "wd-arrow",
      x,
      y: y + height - 1.5,
      width: width * chances[0],
      height: 1.5,
    });
  }

  function decorate(group, state) {
    if (drawing.starts.length > 3 || !drawing.starts.includes(state)) return;
    svgPart(group, "rect", { class: "wd-inner", ...wdRect(boxes[state], -1) });
  }

  return {
    width: perRow * panelWidth,
    height: (titles.length / perRow) * panelHeight,
    boxes,
    number: { width: w * 0.96, tallest: Math.min(h * 0.66, 18), dy: 0 },
    arrowsMean: `underlined: ${drawing.actions[0]}`,
    under,
    decorate,
    arrows,
  };
}
