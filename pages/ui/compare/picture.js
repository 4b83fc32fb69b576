// A button that saves maps as one PNG. They are drawn out of sight, so it is the same on any screen.

import { WD_SCALES } from "../world/colours.js";
import { htmlPart } from "../world/svg.js";
import { createWorld } from "../world/world.js";

const [WIDTH, GAP, TITLE, KEY, SHARPNESS] = [460, 16, 46, 26, 2.5];
const PAINTED = /^(fill|stroke|font|opacity|color$|display|text-anchor|dominant-baseline|paint-order)/;

// An SVG as an image has no style sheet, so each part carries its own style.
async function imageOf(svg) {
  const copy = svg.cloneNode(true);
  const names = Array.from(getComputedStyle(svg)).filter((name) => PAINTED.test(name));
  const parts = copy.querySelectorAll("*");
  svg.querySelectorAll("*").forEach((part, at) => {
    const style = getComputedStyle(part);
    parts[at].setAttribute("style", names.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";"));
  });
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

async function drawn(parent, drawing, { title, detail, ...shown }) {
  const holder = htmlPart(parent, "div", { class: "paper", style: `width: ${WIDTH}px` });
  const world = createWorld(holder, drawing, { fit: "width", maxHeight: WIDTH });
  world.update(shown);
  const ends = world.key.hidden ? [] : Array.from(world.key.children, (part) => part.textContent);
  const image = await imageOf(world.picture);
  world.destroy();
  holder.remove();
  return { title, detail, image, ends, colours: WD_SCALES[shown.scale.kind] };
}

function paint(pen, { title, detail, image, ends, colours }) {
  const middle = WIDTH / 2;
  const text = (words, x, y, font, textAlign) =>
    Object.assign(pen, { font: `${font} sans-serif`, textAlign, fillStyle: "#111" }).fillText(
      words,
      x,
      y,
      WIDTH,
    );
  text(title, middle, 18, "bold 17px", "center");
  text(detail, middle, 37, "14px", "center");
  pen.drawImage(image, middle - image.width / 2, TITLE);
  if (!ends.length) return;
  const y = TITLE + image.height + 8;
  text(ends[0], middle - 66, y + 10, "13px", "right");
  text(ends.at(-1), middle + 66, y + 10, "13px", "left");
  const ramp = pen.createLinearGradient(middle - 60, 0, middle + 60, 0);
  for (const [at, colour] of colours.entries()) ramp.addColorStop(at / (colours.length - 1), colour);
  Object.assign(pen, { fillStyle: ramp }).fillRect(middle - 60, y, 120, 10);
}

async function save(parent, { drawing, maps, name }) {
  const panels = await Promise.all(maps.map((map) => drawn(parent, drawing, map)));
  const across = Math.ceil(panels.length / Math.ceil(panels.length / 4));
  const [wide, high] = [WIDTH + GAP, TITLE + panels[0].image.height + KEY + GAP];
  const canvas = Object.assign(document.createElement("canvas"), {
    width: SHARPNESS * (across * wide + GAP),
    height: SHARPNESS * (Math.ceil(panels.length / across) * high + GAP),
  });
  const pen = canvas.getContext("2d");
  Object.assign(pen, { fillStyle: "#fff" }).fillRect(0, 0, canvas.width, canvas.height);
  panels.forEach((panel, at) => {
    const corner = [(at % across) * wide, Math.floor(at / across) * high];
    pen.setTransform(SHARPNESS, 0, 0, SHARPNESS, ...corner.map((place) => SHARPNESS * (place + GAP)));
    paint(pen, panel);
  });
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: name }).click();
}

export default function ({ parentElement, data }) {
  const button =
    parentElement.querySelector("button") ??
    htmlPart(parentElement, "button", { type: "button", class: "save" }, "Picture (PNG)");
  button.onclick = () => save(parentElement, data);
}
