// What lies behind the selected state's estimate: the engine's account up to some chunk, then the frames since.

import { htmlPart } from "../world/svg.js";
import { box, button, scroller, tableOf, write } from "./parts.js";

const PAST_ENTRIES = 20;

export class Past {
  // A recording brings `earlier`, the account of every state as it starts.
  constructor(stepper, { earlier, chunks }, redraw) {
    Object.assign(this, { stepper, redraw });
    this.account = earlier && { from: chunks[0], sides: earlier };
  }

  // The latest entries first; null while they are on the way.
  entries(side, state) {
    const { tape, cursor, hidden, overview } = this.stepper;
    const { account } = this;
    const held = account && (account.state ?? state) === state;
    const said = held && tape.saidSince(account.from, side, cursor.episode, cursor.frame + !hidden);
    if (!said) {
      this.fetch(state);
      return null;
    }
    const { seenAs } = overview.sides[side];
    const since = said.filter((each) => each.entry && seenAs[each.state] === seenAs[state]);
    const all = [...(account.sides[side].entries[seenAs[state]] ?? []), ...since.map((each) => each.entry)];
    const more =
      all.length >= PAST_ENTRIES
        ? `The latest ${PAST_ENTRIES}.`
        : account.sides[side].since && `Since ${account.sides[side].since}.`;
    return { rows: all.slice(-PAST_ENTRIES).reverse(), more };
  }

  async fetch(state) {
    const { ask, chunk, host } = this.stepper;
    if (this.fetching || !ask) return;
    this.fetching = true;
    const from = { round: chunk.round, start: chunk.start };
    try {
      this.account = {
        from,
        state,
        sides: await ask({ kind: "history", round: from.round, frame: from.start, state }),
      };
      this.fetching = false;
      this.redraw();
    } catch (error) {
      this.fetching = false;
      host.warn(error.message);
    }
  }
}

export class PastView {
  constructor(parent, close) {
    this.root = box(parent, "pl-past");
    const head = box(this.root, "pl-head");
    this.title = htmlPart(head, "strong");
    button(head, "Close", close, { class: "pl-link" });
    this.list = scroller(this.root, "pl-past-list", "What the estimate was made from");
  }

  draw(name, found) {
    write(this.title, `Behind V(${name})`);
    const key = JSON.stringify(found);
    if (key === this.key) return;
    this.key = key;
    this.list.replaceChildren();
    if (found?.rows.length) tableOf(this.list, ["when", "from", "V then"], found.rows);
    const words = !found
      ? "Looking back…"
      : found.rows.length
        ? found.more
        : `No update. ${found.more ?? ""}`;
    if (words) box(this.list, "pl-faint", words);
  }
}
