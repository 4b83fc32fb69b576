// Small helpers for building the picture. Text only ever goes in through textContent.

export function svgPart(parent, tag, attributes = {}, text = null) {
  return wdFill(parent, document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, text);
}

export function htmlPart(parent, tag, attributes = {}, text = null) {
  return wdFill(parent, document.createElement(tag), attributes, text);
}

function wdFill(parent, element, attributes, text) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== null) element.textContent = text;
  parent.append(element);
  return element;
}

export const wdClamp = (value, low, high) => Math.max(low, Math.min(high, value));

// A box is {x, y, w, h, round}, with x and y at its centre.
export function wdRect(box, grow = 0) {
  return {
    x: box.x - box.w / 2 - grow,
    y: box.y - box.h / 2 - grow,
    width: Math.max(box.w + 2 * grow, 0),
    height: Math.max(box.h + 2 * grow, 0),
    rx: Math.max(box.round + grow, 0),
  };
}

export function wdArrowhead(tip, from, size) {
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  const wing = (turn) => `${tip.x - size * Math.cos(angle + turn)},${tip.y - size * Math.sin(angle + turn)}`;
  return `M${tip.x},${tip.y}L${wing(0.45)}L${wing(-0.45)}Z`;
}

// Where the line from a box's centre towards a point leaves it.
export function wdRim(box, towards, gap) {
  const [dx, dy] = [towards.x - box.x, towards.y - box.y];
  const power = box.round > box.h / 4 ? 3 : 12;
  const reach = Math.abs(dx / (box.w / 2 + gap)) ** power + Math.abs(dy / (box.h / 2 + gap)) ** power;
  const share = reach ** (-1 / power);
  return { x: box.x + dx * share, y: box.y + dy * share };
}

// An arrow between two boxes that bows `bend` pixels to its left.
export function wdCurve(a, b, bend, headSize) {
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const side = { x: (b.y - a.y) / length, y: (a.x - b.x) / length };
  const pull = { x: (a.x + b.x) / 2 + 2 * bend * side.x, y: (a.y + b.y) / 2 + 2 * bend * side.y };
  const [start, end] = [wdRim(a, pull, 1), wdRim(b, pull, 2)];
  const stop = wdRim(b, pull, 1 + headSize / 2);
  return {
    line: `M${start.x},${start.y}Q${pull.x},${pull.y} ${stop.x},${stop.y}`,
    head: wdArrowhead(end, pull, headSize),
    at: (t) => ({
      x: (1 - t) ** 2 * start.x + 2 * t * (1 - t) * pull.x + t ** 2 * end.x,
      y: (1 - t) ** 2 * start.y + 2 * t * (1 - t) * pull.y + t ** 2 * end.y,
    }),
    side: bend < 0 ? { x: -side.x, y: -side.y } : side,
  };
}
