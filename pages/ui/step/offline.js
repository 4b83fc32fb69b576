// The player in a file of its own, with everything that it shows already in the page.

import { Deck } from "./deck.js";

const recorded = JSON.parse(document.getElementById("recorded").textContent);

new Deck(document.querySelector("main"), {
  open: async (slide) => recorded.scenes[slide],
  rest: () => {},
  plotly: async () => window.Plotly,
}).load(recorded.contents);
