// The cursor. Presses wait in a queue while their frames are on the way, so none is lost, and the frames
// around the cursor are asked for before they are needed.

import { ROUND_END, Tape } from "./tape.js";

const FRAMES_AHEAD = 400;
const FRAMES_BEHIND = 60;
const CHUNKS_AHEAD = 30;

export class Stepper {
  // `ask` fetches from the engine; a recording has none. `host` has changed(), warn(message) and, in a
  // lecture, leave(direction, takeRest) with `rounds`, the number of episodes that the scene lasts.
  constructor({ overview, cursor, chunks }, ask, host) {
    Object.assign(this, { overview, ask, host, cursor: { ...cursor }, opened: cursor, queue: [] });
    this.tape = new Tape(overview.chunk, Boolean(ask));
    this.tape.add(chunks);
    this.chunk = this.tape.find(cursor.episode, cursor.frame);
    this.speed = 2;
    this.playing = false;
  }

  get place() {
    return this.cursor.frame - this.chunk.start;
  }

  get hasNumbers() {
    return this.chunk.sides.some((side) => side.says?.[this.place].changes && !side.says[this.place].skip);
  }

  get hidden() {
    return this.cursor.guess && !this.cursor.revealed && this.hasNumbers;
  }

  // Episodes, sweeps or passes, from 0. Only a pass takes more than one round.
  unitOf(round) {
    const [first, later] = this.overview.strides;
    return round < first ? 0 : 1 + Math.floor((round - first) / later);
  }

  roundOf(unit) {
    const [first, later] = this.overview.strides;
    return unit > 0 ? first + (unit - 1) * later : 0;
  }

  set(changes) {
    Object.assign(this.cursor, changes);
    this.host.changed();
  }

  // A press is {by: 1 or -1, stride}, with the cursor's own stride if it has none, or {to: [round, frame]}.
  press(press) {
    this.host.warn("");
    if (press.to && this.queue.at(-1)?.to) this.queue.pop();
    this.queue.push(press);
    this.drain();
  }

  drain() {
    let moved = false;
    while (this.queue.length && !this.closed) {
      const press = this.queue[0];
      const leaves = this.leaves(press);
      if (this.reveals(press) && !(leaves && press.by < 0)) this.cursor.revealed = press.by > 0;
      else if (leaves) this.host.leave(press.by, () => this.queue.splice(1));
      else if (!this.arrive(press)) break;
      this.queue.shift();
      moved = true;
    }
    if (this.closed) return;
    if (moved || this.queue.length) this.host.changed();
    this.prefetch();
  }

  reveals({ by, stride, played }) {
    if (!by || played || stride === "episode" || !this.cursor.guess || !this.hasNumbers) return false;
    return this.cursor.revealed === by < 0;
  }

  // In a lecture, a plain press at either end of the scene goes on to its neighbour.
  leaves({ by, stride, played }) {
    if (!this.host.leave || !by || stride || played) return false;
    const { episode, frame } = this.cursor;
    const start = this.opened;
    if (by < 0) return episode < start.episode || (episode === start.episode && frame <= start.frame);
    const [round, next] = this.target({ by });
    if (!this.host.rounds || (round === episode && next === frame)) return true;
    if (!this.ask && !this.tape.find(round, next)) return true;
    // Going an episode at a time, the last one's result is seen at the start of the one after it.
    const stop = this.roundOf(this.unitOf(start.episode) + this.host.rounds);
    return round > episode && (this.cursor.stride === "episode" ? episode : round) >= stop;
  }

  target({ to, by, stride = this.cursor.stride }) {
    const { episode, frame } = this.cursor;
    const end = [this.overview.rounds - 1, ROUND_END];
    const within = ([round, at]) => (round > end[0] ? end : round < 0 ? [0, 0] : [round, at]);
    const unit = this.unitOf(episode);
    const { on, back } = this.chunk.frames[this.place];
    let wanted;
    if (to) wanted = to;
    else if (stride === "episode") {
      const atStart = !frame && episode === this.roundOf(unit);
      wanted = [this.roundOf(by > 0 ? unit + 1 : unit - atStart), 0];
    } else if (by < 0)
      wanted = frame ? [episode, stride === "update" ? back : frame - 1] : [episode - 1, ROUND_END];
    else {
      const next = stride === "update" ? on : frame + 1;
      wanted = next !== null && next < this.chunk.total ? [episode, next] : [episode + 1, 0];
    }
    const [round, at] = within(wanted);
    return [round, Math.min(at, (this.tape.totals.get(round) ?? ROUND_END + 1) - 1)];
  }

  // False while the frame is on its way.
  arrive(press) {
    const [round, frame] = this.target(press);
    const chunk = this.tape.find(round, frame);
    if (!chunk && this.ask) {
      const brief = !frame && Boolean(press.by) && (press.stride ?? this.cursor.stride) === "episode";
      this.fetch(round, frame, press.by ?? 1, brief);
      return false;
    }
    if (!chunk || (round === this.cursor.episode && frame === this.cursor.frame)) this.play(false);
    else {
      this.chunk = chunk;
      Object.assign(this.cursor, {
        episode: round,
        frame,
        revealed: Boolean(press.played) || press.by !== 1,
      });
    }
    if (!chunk) this.host.warn("This offline copy goes no further that way.");
    return true;
  }

  async fetch(round, frame, direction, brief = false) {
    if (this.fetching) return;
    this.fetching = true;
    const aligned = frame === ROUND_END ? frame : frame - (frame % this.overview.chunk);
    try {
      this.tape.add(await this.ask({ kind: "window", round, frame: aligned, direction, brief }));
      this.fetching = false;
      this.chunk = this.tape.find(this.cursor.episode, this.cursor.frame) ?? this.chunk;
      this.drain();
    } catch (error) {
      this.fetching = false;
      this.queue = [];
      this.play(false);
      if (!this.closed) this.host.warn(error.message);
    }
  }

  prefetch() {
    if (!this.ask || this.fetching || this.closed) return;
    // Until someone steps, a page that was only opened asks for no more than its next few frames.
    const used =
      this.playing || this.cursor.frame !== this.opened.frame || this.cursor.episode !== this.opened.episode;
    const wants = [
      () => this.cursor.stride === "episode" && this.missingStart(1, this.playing ? 24 : 6),
      () => !(this.playing && this.cursor.stride === "episode") && this.missing(1, used ? FRAMES_AHEAD : 4),
      () => used && !this.playing && this.missing(-1, FRAMES_BEHIND),
      () => used && !this.playing && (this.missingStart(1, 3) ?? this.missingStart(-1, 2)),
    ];
    for (const want of wants) {
      const wanted = want();
      if (wanted) return this.fetch(...wanted);
    }
  }

  missing(direction, reach) {
    let { episode: round, frame } = this.cursor;
    for (let held = 0, count = 0; held < reach && count < CHUNKS_AHEAD; count++) {
      if (round < 0 || round >= this.overview.rounds) break;
      const chunk = this.tape.find(round, frame);
      if (!chunk) return [round, frame, direction];
      const next = direction > 0 ? chunk.start + chunk.frames.length : chunk.start - 1;
      held += Math.abs(next - Math.min(frame, chunk.total - 1));
      if (next >= 0 && next < chunk.total) frame = next;
      else [round, frame] = [round + direction, direction > 0 ? 0 : ROUND_END];
    }
    return null;
  }

  missingStart(direction, count) {
    const here = this.unitOf(this.cursor.episode);
    for (
      let unit = here + Math.max(direction, 0), left = count;
      left && unit >= 0;
      left--, unit += direction
    ) {
      const round = this.roundOf(unit);
      if (round < this.overview.rounds && !this.tape.find(round, 0)) return [round, 0, direction, true];
    }
    return null;
  }

  play(playing = !this.playing) {
    if (playing === this.playing) return;
    this.playing = playing;
    cancelAnimationFrame(this.animation);
    let due = 0;
    const tick = (now) => {
      this.animation = requestAnimationFrame(tick);
      // The slack stops 60 a second from skipping every frame that comes a little early.
      if (this.queue.length || now < due - 8) return;
      due = Math.max(due, now - 8) + 1000 / this.speed;
      this.press({ by: 1, played: true });
    };
    if (playing) this.animation = requestAnimationFrame(tick);
    if (!this.closed) this.host.changed();
  }

  close() {
    this.closed = true;
    this.play(false);
  }
}
