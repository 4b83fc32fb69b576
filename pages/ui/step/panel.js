// One method: its map, the update with its numbers put in, its pseudocode and its tables.

import { htmlPart } from "../world/svg.js";
import { createWorld } from "../world/world.js";
import { Ledger } from "./ledger.js";
import { box, button, formula, openSheet, scroller, write } from "./parts.js";
import { PastView } from "./past.js";

const PATH_STEPS = 40;

// The first equation keeps its working; the later ones would give its result away.
function asQuestion(equation, at) {
  const result = equation.lastIndexOf(" = ");
  const head = /^.*? (←|=) /.exec(equation)?.[0];
  if (!head) return equation;
  return at === 0 && result > head.length ? `${equation.slice(0, result)} = ?` : `${head}?`;
}

// A long sum breaks between its terms, never inside one.
function writeEquation(element, equation) {
  const [first, ...terms] = equation.split(/(?<=\)) (?=\+ \S+ × \()/);
  formula(element, first);
  for (const term of terms) {
    element.append(" ");
    formula(htmlPart(element, "span", { class: "pl-term" }), term);
  }
}

export function walkOf({ chunk, place }) {
  if (!chunk.episode) return { agent: null, path: [] };
  const { steps, length, last } = chunk.episode;
  const { t, walked } = chunk.frames[place];
  const stateAt = (step) => (step === length ? last : steps[step]?.[0]);
  const stop = length <= PATH_STEPS || t === null ? walked : Math.min(walked, t + 1);
  const path = [];
  for (let step = Math.max(stop - PATH_STEPS, 0); step <= stop; step++) path.push(stateAt(step));
  return { agent: stateAt(walked), path };
}

export class Panel {
  constructor({ maps, panels }, overview, index, colour, select) {
    const side = overview.sides[index];
    Object.assign(this, { overview, index, side });
    this.map = this.addMap(maps, side.label, colour, select);
    // Alone, a method has room for a second map: its traces, or the old values that it reads.
    if (side.companion && overview.sides.length === 1) {
      this.companion = this.addMap(maps, side.columns[side.companion], colour, select);
    }

    this.root = htmlPart(panels, "section", {
      class: "pl-panel",
      "aria-label": `${side.label}, side ${index + 1}`,
    });
    this.root.style.setProperty("--pl-method", colour);
    const said = scroller(this.root, "pl-said", `What ${side.label} does now`);
    this.equations = box(said, "pl-equations");
    this.sentence = box(said, "pl-sentence");
    this.hint = box(said, "pl-hint pl-extra", "Press → or Forward to take a step, or Play.");
    const lower = box(this.root, "pl-lower");
    const listing = box(lower, "pl-listing");
    this.code = scroller(listing, "pl-code", `Pseudocode of ${side.label}`);
    this.code.style.setProperty("--pl-lines", side.pseudocode.length);
    this.lines = side.pseudocode.map((line) => formula(box(this.code, "pl-line"), line));
    const showSource = (body) => htmlPart(body, "pre", {}, side.source);
    button(listing, "Source", () => openSheet(this.root, `The code that runs ${side.label}`, showSource), {
      class: "pl-link pl-source",
    });
    this.ledger = new Ledger(lower, overview.drawing, side, select);
    this.past = new PastView(lower, () => select(null));
  }

  addMap(maps, label, colour, onSelect) {
    const holder = box(maps, "pl-map");
    holder.style.setProperty("--pl-method", colour);
    const title = box(holder, "pl-title", label);
    const world = createWorld(box(holder, "pl-world"), this.overview.drawing, { label, onSelect });
    return { holder, title, world };
  }

  layerOf(name, tables, exact, untouched) {
    const { scale, behaviour } = this.overview;
    const values = { kind: "value", low: scale.low, high: scale.high };
    const plain = { untouched: null, arrows: null, missing: "no data" };
    if (name === "exact" && exact)
      return { ...plain, title: "Exact values", values: exact, scale: values, missing: "no finite value" };
    if (name === "error" && exact)
      return {
        ...plain,
        title: "V − exact",
        values: tables?.error,
        scale: { kind: "error", low: -scale.error, high: scale.error },
      };
    if (name === "z" && tables?.z)
      return {
        ...plain,
        title: "z(s)",
        values: tables.z,
        untouched: tables.z.map((z) => !z),
        scale: { kind: "value", low: 0, high: 1 },
      };
    if (Object.hasOwn(this.side.columns, name) && name !== "V")
      return {
        ...plain,
        title: this.side.columns[name],
        values: tables?.[name],
        scale: name === "V_old" ? values : { kind: name === "N" ? "count" : "value" },
      };
    const arrows = name === "policy" || (name === "behaviour" && behaviour) ? name : null;
    return { ...plain, title: "V(s)", values: tables?.V, scale: values, untouched, arrows };
  }

  // Returns what a screen reader should say.
  draw(stepper, walk, selected, past) {
    const { chunk, place, hidden, cursor, tape } = stepper;
    const { refused, says } = chunk.sides[this.index];
    const said = says?.[place] ?? { equations: [], sentence: refused };
    const tables = says && tape.tables(chunk, this.index, place + !hidden);
    const { initial, exact: eras, label } = this.side;
    const exact = eras[chunk.era];
    const untouched =
      initial && tables?.N?.map((count, state) => !count && tables.V[state] === initial[state]);
    const lit = said.state ?? null;
    const asked = hidden && said.changes && !said.skip;

    const { title, ...layer } = this.layerOf(cursor.layer, tables, exact, untouched);
    const marks = {
      ...walk,
      lit,
      selected,
      sources: said.sources,
      texts: asked && said.entry && layer.values !== exact ? { [lit]: "?" } : null,
    };
    const own = `${label} · ${refused ? "no estimate" : title}`;
    write(this.map.title, exact && layer.values === exact ? title : own);
    const readsOld = this.companion && this.side.companion === "V_old";
    this.map.world.update({ ...layer, ...marks, ...(readsOld && { sources: null }) });
    const second = this.companion && this.layerOf(this.side.companion, tables);
    this.companion?.world.update({
      ...second,
      ...marks,
      ...(readsOld ? { lit: null, texts: null } : { sources: null }),
    });
    this.hint.hidden = Boolean(this.index || cursor.episode || cursor.frame);

    const equations = asked ? said.equations.map(asQuestion) : said.equations;
    this.equations.replaceChildren();
    for (const equation of equations) writeEquation(htmlPart(this.equations, "span"), equation);
    write(this.sentence, said.sentence);
    this.root.classList.toggle("pl-idle", !said.changes);
    this.root.classList.toggle("pl-refused", Boolean(refused));
    this.map.holder.classList.toggle("pl-unused", Boolean(refused));
    this.light(said.lines ?? []);

    this.ledger.root.hidden = selected !== null || !tables;
    this.past.root.hidden = selected === null || !tables;
    if (tables && selected !== null)
      this.past.draw(this.overview.drawing.names[selected], past.entries(this.index, selected));
    else if (tables)
      this.ledger.draw({
        tables,
        exact,
        untouched,
        lit,
        masked: asked && said.entry ? Object.keys(tables).filter((name) => name !== "V_old") : null,
      });
    return `${label}: ${[...equations, said.sentence].join(". ")}`;
  }

  light(numbers) {
    if (String(numbers) === this.litLines) return;
    this.litLines = String(numbers);
    for (const [number, line] of this.lines.entries())
      line.classList.toggle("pl-now", numbers.includes(number));
    const last = this.lines[numbers.at(-1)];
    if (last) this.code.scrollTop = last.offsetTop + last.offsetHeight - this.code.clientHeight;
  }

  worlds() {
    return [this.map, this.companion].filter(Boolean).map((map) => map.world);
  }

  destroy() {
    for (const world of this.worlds()) world.destroy();
    this.ledger.destroy();
  }
}
