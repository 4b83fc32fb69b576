// A lecture's scene of charts and maps, drawn from what the engine has already worked out.

import { htmlPart } from "../world/svg.js";
import { createWorld } from "../world/world.js";
import { box, button, openSheet, tableOf } from "./parts.js";

export class FiguresView {
  constructor(parent, { charts = [], maps = [], drawing, notes = [] }, deck) {
    this.root = box(parent, "pl-figures");
    const row = box(this.root, "pl-figure-row");
    const count = charts.length + maps.length;
    row.style.setProperty("--pl-across", count > 3 ? Math.ceil(count / 2) : count);
    const figure = (title) => {
      const made = box(row, "pl-figure");
      const head = box(made, "pl-head");
      htmlPart(head, "strong", {}, title);
      return { head, holder: box(made, "pl-world") };
    };
    this.worlds = maps.map(({ title, detail, ...shown }) => {
      const world = createWorld(figure(`${title} · ${detail}`).holder, drawing, {
        label: title,
        table: true,
      });
      world.update(shown);
      return world;
    });
    this.plots = charts.map((chart) => {
      const { head, holder } = figure(chart.title);
      const showTable = (body) => tableOf(body, chart.table[0], chart.table.slice(1));
      button(head, "Table", () => openSheet(this.root, chart.title, showTable), {
        class: "pl-link pl-quiet",
      });
      holder.setAttribute("role", "img");
      holder.setAttribute("aria-label", chart.title);
      return { holder, chart };
    });
    if (notes.length) htmlPart(this.root, "p", { class: "pl-notes" }, notes.join(" "));
    if (charts.length)
      deck.plotly().then(
        (plotly) => this.plot(plotly),
        (error) => deck.warn(error.message),
      );
  }

  plot(plotly) {
    if (!this.root.isConnected) return;
    this.plotly = plotly;
    const draw = () => {
      const { color, fontFamily, fontSize } = getComputedStyle(this.root);
      const clear = "rgba(0,0,0,0)";
      const font = { color, family: fontFamily, size: 0.9 * Number.parseFloat(fontSize) };
      for (const { holder, chart } of this.plots) {
        const size = { width: holder.clientWidth, height: holder.clientHeight };
        const layout = { ...chart.figure.layout, ...size, font, paper_bgcolor: clear, plot_bgcolor: clear };
        for (const axis of ["xaxis", "yaxis"])
          layout[axis] = { gridcolor: "#8884", automargin: true, ...layout[axis] };
        // Lines grow with the type, for the back row.
        const thicker = ({ line, ...trace }) => ({
          ...trace,
          line: { ...line, width: ((line?.width ?? 2) * font.size) / 12 },
        });
        const data = chart.figure.data.map((trace) => (trace.line ? thicker(trace) : trace));
        plotly.react(holder, data, layout, { displayModeBar: false });
      }
    };
    this.resizes = new ResizeObserver(() => requestAnimationFrame(() => this.root.isConnected && draw()));
    this.resizes.observe(this.root);
  }

  destroy() {
    this.resizes?.disconnect();
    for (const world of this.worlds) world.destroy();
    for (const { holder } of this.plots) this.plotly?.purge(holder);
    this.root.remove();
  }
}
