import { htmlPart, svgPart } from "../world/svg.js";

const TREE_WIDTH = 200;
const LEVEL_HEIGHT = 42;
const MARGIN = 14;

const placeOf = (node) => [node.across * TREE_WIDTH, MARGIN + node.depth * LEVEL_HEIGHT];

function drawEdge(svg, node, parent) {
  const [[x1, y1], [x2, y2]] = [placeOf(parent), placeOf(node)];
  const edge = svgPart(svg, "g", { class: node.used ? "used" : "" });
  svgPart(edge, "line", { x1, y1, x2, y2 });
  if (!node.used || node.reward === "") return;
  const x = (x1 + x2) / 2 + (x2 < x1 ? -8 : 8);
  svgPart(edge, "text", { x, y: (y1 + y2) / 2 - 3 }).textContent = node.reward;
}

function drawNode(svg, node) {
  const [x, y] = placeOf(node);
  const group = svgPart(svg, "g", { class: `${node.kind} ${node.used ? "used" : ""}` });
  if (node.guessed) svgPart(group, "circle", { cx: x, cy: y, r: 15, class: "guess" });
  if (node.kind === "end") svgPart(group, "rect", { x: x - 5, y: y - 5, width: 10, height: 10 });
  else svgPart(group, "circle", { cx: x, cy: y, r: node.kind === "state" ? 10 : 3.5 });
  if (node.kind === "state") svgPart(group, "text", { x, y }).textContent = node.name;
}

function drawTree(row, { title, description, colour, nodes }) {
  const figure = htmlPart(row, "figure");
  figure.style.setProperty("--method", colour);
  htmlPart(figure, "figcaption").textContent = title;
  const height = Math.max(...nodes.map((node) => placeOf(node)[1])) + MARGIN;
  const viewBox = `0 0 ${TREE_WIDTH} ${height}`;
  const svg = svgPart(figure, "svg", { viewBox, role: "img", "aria-label": description });
  for (const node of nodes) if (node.parent !== null) drawEdge(svg, node, nodes[node.parent]);
  for (const node of nodes) drawNode(svg, node);
}

export default function ({ parentElement, data }) {
  const row = parentElement.querySelector(".trees") ?? htmlPart(parentElement, "div");
  row.className = "trees";
  row.replaceChildren();
  for (const tree of data) drawTree(row, tree);
  const guesses = data.length > 1 ? " A dashed ring is a guess that stands in for all below it." : "";
  htmlPart(row, "p").textContent = `Numbers are rewards.${guesses}`;
}
