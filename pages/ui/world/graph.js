// The plan for a state graph. With many edges, only those of the state in focus are drawn or labelled.

import { svgPart, wdArrowhead, wdClamp, wdCurve, wdRect, wdRim } from "./svg.js";

const WD_MOST_LABELS = 16;
const WD_MOST_EDGES = 130;
const WD_LEAST_PITCH = 48;

// A line that is too long for the width turns back on itself; a block runs on like text.
function wdWrapped({ shape, places }, width, height) {
  const count = places.length;
  const fixed = shape === "columns" || shape === "spread";
  if (fixed && width < 480) {
    const [across, down] = [0, 1].map((axis) => Math.max(...places.map((place) => place[axis])) + 1);
    if (width / across < WD_LEAST_PITCH * 0.8 && down < across) return places.map(([x, y]) => [y, x]);
  }
  if (fixed || (shape === "line" && width / count >= WD_LEAST_PITCH)) return places;
  const fitting = Math.ceil(Math.sqrt((count * width) / (1.3 * height)));
  const side = Math.sqrt(count);
  const evenly = Math.ceil(count / Math.ceil(count / Math.max(fitting, Math.floor(width / 72))));
  const perRow = shape === "line" ? evenly : Number.isInteger(side) ? side : fitting;
  return places.map(([at]) => {
    const [row, column] = [Math.floor(at / perRow), at % perRow];
    return [shape === "line" && row % 2 ? perRow - 1 - column : column, row];
  });
}

export function graphPlan(drawing, width, height) {
  const { edges, names } = drawing;
  const places = wdWrapped(drawing, width, height);
  const [columns, rows] = [0, 1].map((axis) => Math.max(...places.map((place) => place[axis])) + 1);
  const dense = drawing.shape === "block" || (drawing.shape !== "line" && edges.length > WD_MOST_EDGES);
  const pitchX = Math.min((width - 8) / columns, 230);
  const labelled = edges.reduce((sum, edge) => sum + edge.labels.length, 0) <= WD_MOST_LABELS && pitchX >= 62;
  const loops = edges.some((edge) => edge.from === edge.to);
  const [top, bottom] = dense ? [4, 4] : [Math.min(loops ? 52 : 20, height / 5), 14];
  const pitchY = wdClamp((height - top - bottom) / rows, 1, dense ? pitchX : wdClamp(pitchX * 1.2, 84, 170));
  const share = dense ? 0.9 : pitchX < 90 ? 0.72 : drawing.shape === "spread" ? 0.5 : 0.6;
  const w = Math.min(pitchX * share, pitchY * 1.3, 88);
  const h = Math.min(w * (w < 50 ? 1.1 : 1), pitchY * (dense ? 0.88 : 0.66), 76);
  const boxes = places.map(([column, row], state) => ({
    x: 4 + (column + 0.5) * pitchX,
    y: top + (row + 0.5) * pitchY,
    w,
    h,
    round: drawing.terminal[state] ? 3 : Math.min(w, h) * (dense ? 0.2 : 0.42),
  }));
  const named = h >= 27;
  const type = wdClamp(pitchX / 8, 11, 16);
  const headSize = wdClamp(w / 5, 6, 11);
  const linked = new Set(edges.map((edge) => `${edge.from} ${edge.to}`));
  const starts = new Set(drawing.starts);

  function isInTheWay(box, a, b) {
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const along = ((box.x - a.x) * dx + (box.y - a.y) * dy) / (dx * dx + dy * dy);
    const away = Math.hypot(a.x + along * dx - box.x, a.y + along * dy - box.y);
    return (
      box !== a && box !== b && along > 0 && along < 1 && away < h * (drawing.shape === "spread" ? 0.6 : 0.8)
    );
  }

  function route({ from, to }) {
    const [a, b] = [boxes[from], boxes[to]];
    if (from !== to) {
      const blocker = drawing.shape !== "line" && !dense && boxes.find((box) => isInTheWay(box, a, b));
      const paired = linked.has(`${to} ${from}`);
      const onLeft = blocker && (blocker.x - a.x) * (b.y - a.y) - (blocker.y - a.y) * (b.x - a.x) > 1;
      const detour = h * (onLeft && !paired ? -0.7 : 0.7);
      return wdCurve(a, b, blocker ? detour : paired ? Math.min(pitchX * 0.13, h * 0.3) : 0, headSize);
    }
    const rise = h / 2 + wdClamp(h * 0.62, 14, 42);
    const [out, back] = [-1, 1].map((way) => ({ x: a.x + way * w * 0.42, y: a.y - rise }));
    const [start, end, stop] = [wdRim(a, out, 1), wdRim(a, back, 1), wdRim(a, back, 4)];
    return {
      line: `M${start.x},${start.y}C${out.x},${out.y} ${back.x},${back.y} ${stop.x},${stop.y}`,
      head: wdArrowhead(end, back, headSize),
      middle: { x: a.x, y: (start.y + 3 * out.y) / 4 },
      side: { x: 0, y: -1 },
    };
  }

  function drawEdge(layer, edge, whose, kind) {
    const { line, head } = route(edge);
    const group = svgPart(layer, "g", { class: `wd-edge ${kind} ${edge[whose] ? "" : "wd-untaken"}` });
    svgPart(group, "path", { class: "wd-line", d: line, "stroke-width": 1 + 1.4 * edge[whose] });
    svgPart(group, "path", { d: head });
  }

  function drawLabel(layer, edge, lines) {
    const { middle, side } = route(edge);
    const wide = Math.max(0, ...lines.map((text) => text.length)) * type * 0.5;
    // A label wider than the gap between two neighbours is split, and lifted clear of them.
    const squeezed = edge.from !== edge.to && Math.abs(side.y) > 0.98 && wide > pitchX - w;
    const parts = squeezed && lines.length === 1 ? lines.flatMap((text) => text.split(", ")) : lines;
    const half = squeezed ? Math.max(0, ...parts.map((text) => text.length)) * type * 0.25 : wide / 2;
    const clear = squeezed && 2 * half > pitchX - w * 0.8;
    const level = clear ? (boxes[edge.from].y + boxes[edge.to].y) / 2 + (side.y * h) / 2 : middle.y;
    const from = side.y < 0 ? Math.min(level, middle.y) : Math.max(level, middle.y);
    const x = wdClamp(middle.x + side.x * (half + 5), half, columns * pitchX + 8 - half);
    const y = from + side.y * (parts.length * type * 0.58 + 4);
    parts.forEach((text, at) => {
      const dy = (at - (parts.length - 1) / 2) * type * 1.15;
      svgPart(layer, "text", { class: "wd-label", x, y: y + dy, "font-size": type }, text);
    });
  }

  function under(layer, whose) {
    if (!dense) for (const edge of edges) drawEdge(layer, edge, whose ?? "policy", "");
  }

  function over(layer) {
    const paying = edges.filter((edge) => edge.reward);
    if (labelled) for (const edge of edges) drawLabel(layer, edge, edge.labels);
    else if (!dense && paying.length <= 8) for (const edge of paying) drawLabel(layer, edge, [edge.reward]);
  }

  function focus(layer, state, whose) {
    const own = edges.filter((edge) => edge.from === state).slice(0, 40);
    for (const edge of own) drawEdge(layer, edge, whose ?? "policy", "wd-focus");
    if (!labelled && own.length <= 6) for (const edge of own) drawLabel(layer, edge, edge.labels);
  }

  function decorate(group, state) {
    const box = boxes[state];
    const size = wdClamp(Math.min(h * 0.27, (1.6 * w) / names[state].length), 9, 19);
    const most = Math.max(Math.floor(w / (size * 0.52)), 2);
    const name = names[state].length > most ? `${names[state].slice(0, most - 1)}…` : names[state];
    const y = box.y - (drawing.terminal[state] ? 0 : h * 0.21);
    if (named) svgPart(group, "text", { class: "wd-name", x: box.x, y, "font-size": size }, name);
    const alike = drawing.aliased.find((members) => members.includes(state));
    const note = [
      starts.has(state) && "start",
      alike && `≈ ${names[alike.find((other) => other !== state)]}`,
    ];
    if (dense && starts.has(state) && starts.size <= 8) {
      svgPart(group, "rect", { class: "wd-inner", ...wdRect(box, -2) });
    } else if (!dense && note.some(Boolean)) {
      const at = { x: box.x, y: box.y + h / 2 + 10 };
      svgPart(group, "text", { class: "wd-axis", ...at }, note.filter(Boolean).join(" "));
    }
  }

  return {
    width: columns * pitchX + 8,
    height: top + rows * pitchY + bottom,
    boxes,
    number: { width: w * 0.94, tallest: h * (named ? 0.34 : 0.6), dy: named ? h * 0.15 : 0 },
    hint: labelled || !edges.length ? "" : "Point at a state for its transitions",
    under,
    decorate,
    over,
    focus,
  };
}
