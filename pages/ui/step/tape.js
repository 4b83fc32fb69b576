// The chunks of frames that the browser holds, and the tables that they give at any frame.

export const ROUND_END = 1e9;
const MOST_CHUNKS = 140;
const MOST_FRAMES = 4000;

// JSON has no infinity, so the engine sends it as text.
const revived = (entry) => (typeof entry === "string" ? Number(entry) : entry);

export class Tape {
  constructor(size, bounded) {
    Object.assign(this, { size, bounded, chunks: new Map(), totals: new Map(), frames: 0, read: [] });
  }

  add(chunks) {
    for (const chunk of chunks) {
      const key = this.keyOf(chunk.round, chunk.start);
      if (this.chunks.get(key)?.frames.length >= chunk.frames.length) continue;
      this.drop(key);
      this.chunks.set(key, chunk);
      this.frames += chunk.frames.length;
    }
    while (this.bounded && (this.chunks.size > MOST_CHUNKS || this.frames > MOST_FRAMES)) {
      this.drop(this.chunks.keys().next().value);
    }
    this.totals = new Map(Array.from(this.chunks.values(), (chunk) => [chunk.round, chunk.total]));
  }

  keyOf(round, frame) {
    return `${round}:${Math.floor(frame / this.size)}`;
  }

  drop(key) {
    this.frames -= this.chunks.get(key)?.frames.length ?? 0;
    this.chunks.delete(key);
  }

  // The chunk that holds this frame, which is then the last to be dropped.
  find(round, wanted) {
    const frame = Math.min(wanted, this.totals.get(round) - 1);
    const key = this.keyOf(round, frame);
    const chunk = this.chunks.get(key);
    if (!chunk || frame >= chunk.start + chunk.frames.length) return null;
    this.chunks.delete(key);
    this.chunks.set(key, chunk);
    return chunk;
  }

  // A side's tables once the first `count` frames of a chunk have happened.
  tables(chunk, side, count) {
    const { tables, says } = chunk.sides[side];
    if (this.read[side]?.chunk !== chunk || this.read[side].count > count) {
      const columns = Object.entries(tables).map(([name, column]) => [name, column.map(revived)]);
      this.read[side] = { chunk, count: 0, columns: Object.fromEntries(columns) };
    }
    const read = this.read[side];
    for (; read.count < count; read.count++) {
      for (const [name, [states, entries]] of Object.entries(says[read.count].changes ?? {})) {
        states.forEach((state, at) => {
          read.columns[name][state] = revived(entries[at]);
        });
      }
    }
    return read.columns;
  }

  // What a side said from the start of one chunk until a frame; null if any of it is not held.
  saidSince(from, side, round, stop) {
    const said = [];
    let [at, frame] = [from.round, from.start];
    if (at > round || (at === round && frame > stop)) return null;
    while (at < round || frame < stop) {
      const chunk = this.find(at, frame);
      if (!chunk) return null;
      said.push(...(chunk.sides[side].says ?? []).slice(0, at === round ? stop - chunk.start : undefined));
      frame = chunk.start + chunk.frames.length;
      if (frame === chunk.total) [at, frame] = [at + 1, 0];
      if (at > round) break;
    }
    return said;
  }
}
