// A downloaded page of maps: the app's own renderer, over the data that the file holds.
import { createWorld } from "../world/world.js";

const saved = JSON.parse(document.querySelector("#maps").textContent);
for (const map of saved.maps) {
  const figure = document.querySelector("main").appendChild(document.createElement("figure"));
  figure.appendChild(document.createElement("figcaption")).textContent = map.caption;
  const holder = figure.appendChild(document.createElement("div"));
  const options = { label: map.caption, fit: "width", maxHeight: 420, table: true };
  createWorld(holder, saved.drawing, options).update(map.shown);
}
