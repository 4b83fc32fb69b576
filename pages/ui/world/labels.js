// Where the labels of a graph's edges go, clear of the states, of other edges and of one another.

import { svgPart, wdRect } from "./svg.js";

const WD_LETTER_WIDTH = 0.53;
const WD_LINE_HEIGHT = 1.15;
const WD_ALONG = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74];
const WD_CURVE_POINTS = 40;

const wdTouch = (a, b) => Math.abs(a.x - b.x) < (a.w + b.w) / 2 && Math.abs(a.y - b.y) < (a.h + b.h) / 2;

// The best first: beside the edge, then across it, then lifted over the states at its ends.
function* wdSpots({ curve, lines }, size, lift) {
  const forms = lines.length === 1 && lines[0].includes(", ") ? [lines, lines[0].split(", ")] : [lines];
  const spot = (form, along, way, gap) => {
    const w = Math.max(...form.map((text) => text.length)) * size * WD_LETTER_WIDTH + 4;
    const h = form.length * size * WD_LINE_HEIGHT;
    const [{ x, y }, { side }] = [curve.at(along), curve];
    const away = way * ((Math.abs(side.x) * w + Math.abs(side.y) * h) / 2 + gap);
    return { x: x + side.x * away, y: y + side.y * away, w, h, round: 3, lines: form, size, across: !way };
  };
  for (const way of [1, -1, 0]) {
    for (const along of WD_ALONG) for (const form of forms) yield spot(form, along, way, way ? 3 : 0);
  }
  for (const gap of [lift / 3, lift / 1.5, lift + 3]) {
    for (const way of [1, -1]) for (const form of forms) yield spot(form, 0.5, way, gap);
  }
}

// A spot for each of `labels` ({curve, lines}), or null where there is no room.
// `scene` has the picture's width and height, the boxes to avoid, every curve, and half a state's height.
export function wdPlaceLabels(labels, size, { width, height, boxes, curves, lift }) {
  const points = curves.flatMap((curve) =>
    Array.from({ length: WD_CURVE_POINTS + 1 }, (_, at) => ({
      ...curve.at(at / WD_CURVE_POINTS),
      w: 1,
      h: 1,
      curve,
      isTip: at >= WD_CURVE_POINTS * 0.85 || at <= 2,
    })),
  );
  const taken = [];
  const isFree = (spot, own, margin) => {
    const grown = { ...spot, w: spot.w + 2 * margin, h: spot.h + 2 * margin };
    const isInTheWay = (point) =>
      point.curve === own ? (!spot.across || point.isTip) && wdTouch(spot, point) : wdTouch(grown, point);
    return (
      Math.abs(spot.x - width / 2) <= (width - spot.w) / 2 &&
      Math.abs(spot.y - height / 2) <= (height - spot.h) / 2 &&
      !boxes.some((box) => wdTouch(spot, box)) &&
      !taken.some((other) => wdTouch(grown, other)) &&
      !points.some(isInTheWay)
    );
  };
  return labels.map((label) => {
    // Well away from other edges and labels if it can be, so that it is plain whose label it is.
    for (const margin of [size, 0]) {
      for (const spot of wdSpots(label, size, lift)) {
        if ((margin && spot.across && spot.lines.length > 1) || !isFree(spot, label.curve, margin)) continue;
        taken.push(spot);
        return spot;
      }
    }
    return null;
  });
}

export function wdDrawLabel(layer, spot) {
  const { x, y, lines, size } = spot;
  if (spot.across) svgPart(layer, "rect", { class: "wd-label-ground", ...wdRect(spot) });
  lines.forEach((text, at) => {
    const dy = (at - (lines.length - 1) / 2) * size * WD_LINE_HEIGHT;
    svgPart(layer, "text", { class: "wd-label", x, y: y + dy, "font-size": size }, text);
  });
}
