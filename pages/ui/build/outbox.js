// Edits wait here until the server says that it has dealt with them.

const RESEND_MS = 2000;

export class Outbox {
  constructor(deliver) {
    this.deliver = deliver;
    this.sender = Math.random().toString(36).slice(2);
    this.edits = [];
    this.count = 0;
    this.sent = 0;
    this.attempts = 0;
  }

  // Cells painted while an answer is awaited travel together.
  add(edit) {
    const last = this.edits.at(-1);
    const joins = last?.number > this.sent && edit.cells && last.gesture === edit.gesture;
    if (joins && last.direction === edit.direction) last.cells.push(...edit.cells);
    else this.edits.push({ ...edit, number: ++this.count });
    if (this.edits[0].number > this.sent) this.send();
  }

  flush() {
    if (this.count > this.sent) this.send();
  }

  send() {
    this.stop();
    if (!this.edits.length) return;
    this.sent = this.count;
    // A restarted server acts only on a message that differs from the one it first saw.
    this.deliver({ sender: this.sender, attempt: ++this.attempts, edits: structuredClone(this.edits) });
    this.timer = setTimeout(() => this.send(), RESEND_MS);
  }

  settle(done) {
    const waiting = this.edits.filter((edit) => edit.number > (done[this.sender] ?? 0));
    if (waiting.length === this.edits.length) return;
    this.edits = waiting;
    this.flush();
  }

  stop() {
    clearTimeout(this.timer);
  }
}
