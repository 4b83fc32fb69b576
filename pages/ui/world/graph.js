// The plan for a state graph. Where there is no room, only the edges of the state in focus are drawn or
// labelled.

import { wdDrawLabel, wdPlaceLabels } from "./labels.js";
import { svgPart, wdArrowhead, wdClamp, wdCurve, wdRect, wdRim } from "./svg.js";

const WD_MOST_LABELS = 16;
const WD_MOST_REWARDS = 8;
const WD_LEAST_TYPE = 11;
const WD_MOST_EDGES = 130;
const WD_LEAST_PITCH = 48;

const wdInFull = (edge) => edge.labels;
const wdInBrief = (edge) => (edge.reward ? [edge.reward] : []);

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
  const loops = edges.some((edge) => edge.from === edge.to);
  const [top, bottom] = dense ? [4, 4] : [loops ? Math.min(52, height / 3) : Math.min(20, height / 5), 14];
  const pitchY = wdClamp((height - top - bottom) / rows, 1, dense ? pitchX : wdClamp(pitchX * 1.2, 84, 170));
  const share = dense ? 0.9 : pitchX < 90 ? 0.72 : drawing.shape === "spread" ? 0.5 : 0.6;
  const square = Math.min(pitchX * share, pitchY * 1.3, 88);
  const h = Math.min(square * (square < 50 ? 1.1 : 1), pitchY * (dense ? 0.88 : 0.66), 76);
  // A state too low for its name above its number has the two side by side.
  const inline = h < 27 && h >= 12 && !dense && pitchX * share >= 52;
  const w = inline ? Math.min(pitchX * share, 64) : square;
  const boxes = places.map(([column, row], state) => ({
    x: 4 + (column + 0.5) * pitchX,
    y: top + (row + 0.5) * pitchY,
    w,
    h,
    round: drawing.terminal[state] ? 3 : Math.min(w, h) * (dense ? 0.2 : 0.42),
  }));
  const named = h >= 27;
  const type = wdClamp(pitchX / 6.5, WD_LEAST_TYPE, 17);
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
      at: (t) => ({
        x: start.x + t * (end.x - start.x),
        y: start.y + 3 * t * (1 - t) * (out.y - start.y),
      }),
      side: { x: 0, y: -1 },
    };
  }

  function drawEdge(layer, edge, whose, kind) {
    const { line, head } = route(edge);
    const group = svgPart(layer, "g", { class: `wd-edge ${kind} ${edge[whose] ? "" : "wd-untaken"}` });
    svgPart(group, "path", { class: "wd-line", d: line, "stroke-width": 1 + 1.4 * edge[whose] });
    svgPart(group, "path", { d: head });
  }

  const notes = names.map((_, state) => {
    const alike = drawing.aliased.find((members) => members.includes(state));
    const twin = alike && `≈ ${names[alike.find((other) => other !== state)]}`;
    return dense ? "" : [starts.has(state) && "start", twin].filter(Boolean).join(" ");
  });
  const noteBox = (state) => ({
    x: boxes[state].x,
    y: boxes[state].y + h / 2 + 10,
    w: notes[state].length * 6.5,
    h: 14,
  });
  const size = { width: columns * pitchX + 8, height: top + rows * pitchY + bottom };
  const solid = [...boxes, ...notes.flatMap((note, state) => (note ? [noteBox(state)] : []))];

  // The largest type in which all of these labels fit; failing that, those that fit in the smallest.
  function placed(among, linesOf) {
    const all = among.map((edge) => ({ curve: route(edge), lines: linesOf(edge) }));
    const labels = all.filter(({ lines }) => lines.length);
    const scene = { ...size, boxes: solid, curves: all.map(({ curve }) => curve), lift: h / 2 };
    for (let tried = type; ; tried = Math.max(tried - 2, WD_LEAST_TYPE)) {
      const spots = wdPlaceLabels(labels, tried, scene);
      if (spots.every(Boolean) || tried === WD_LEAST_TYPE) return spots;
    }
  }

  // All or none, since an edge with no label would be taken to pay nothing.
  function allPlaced(linesOf, most) {
    if (dense || edges.reduce((sum, edge) => sum + linesOf(edge).length, 0) > most) return null;
    const spots = placed(edges, linesOf);
    return spots.every(Boolean) ? spots : null;
  }

  const inFull = allPlaced(wdInFull, WD_MOST_LABELS);
  const inBrief = inFull ? null : allPlaced(wdInBrief, WD_MOST_REWARDS);

  function under(layer, whose) {
    if (!dense) for (const edge of edges) drawEdge(layer, edge, whose ?? "policy", "");
  }

  function over(layer) {
    const group = svgPart(layer, "g", inFull ? {} : { class: "wd-brief" });
    for (const spot of inFull ?? inBrief ?? []) wdDrawLabel(group, spot);
  }

  function focus(layer, state, whose) {
    const own = edges.filter((edge) => edge.from === state).slice(0, 40);
    for (const edge of own) drawEdge(layer, edge, whose ?? "policy", "wd-focus");
    if (inFull || own.length > 6) return;
    const spots = [wdInFull, wdInBrief].map((linesOf) => placed(own, linesOf));
    for (const spot of spots.find((each) => each.every(Boolean)) ?? spots[0])
      if (spot) wdDrawLabel(layer, spot);
  }

  function decorate(group, state) {
    const [box, ends] = [boxes[state], drawing.terminal[state]];
    const room = inline && !ends ? w * 0.4 : w;
    const letters = wdClamp(Math.min(h * (inline ? 0.6 : 0.3), (1.6 * room) / names[state].length), 9, 22);
    const most = Math.max(Math.floor(room / (letters * 0.52)), 2);
    const name = names[state].length > most ? `${names[state].slice(0, most - 1)}…` : names[state];
    const at = { x: box.x - (inline && !ends ? w * 0.27 : 0), y: box.y - (inline || ends ? 0 : h * 0.23) };
    if (named || inline) svgPart(group, "text", { class: "wd-name", ...at, "font-size": letters }, name);
    if (dense && starts.has(state) && starts.size <= 8) {
      svgPart(group, "rect", { class: "wd-inner", ...wdRect(box, -2) });
    } else if (notes[state]) {
      const { x, y } = noteBox(state);
      svgPart(group, "text", { class: "wd-axis", x, y }, notes[state]);
    }
  }

  return {
    ...size,
    boxes,
    number: inline
      ? { width: w * 0.56, tallest: h * 0.66, dx: w * 0.19, dy: 0 }
      : { width: w * 0.94, tallest: h * (named ? 0.39 : 0.6), dy: named ? h * 0.16 : 0 },
    hint: inFull || !edges.length ? "" : "Point at or tap a state for its transitions",
    under,
    decorate,
    over,
    focus,
  };
}
