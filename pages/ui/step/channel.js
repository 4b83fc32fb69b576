// The line to the engine. It carries one request at a time, and the cursor whenever that comes to rest.

const REST_MS = 400;
const ASK_AGAIN_MS = 10000;

export class Channel {
  constructor() {
    Object.assign(this, { asked: [], name: Math.random().toString(36).slice(2), count: 0, place: {} });
  }

  // A new key is another scene: what was asked about the last one no longer matters.
  restart(key) {
    const dropped = this.asked.splice(0);
    Object.assign(this, { key, place: {}, unsent: false });
    clearTimeout(this.timer);
    for (const { resolve } of dropped.filter(({ request }) => request.kind === "steer")) {
      resolve();
      if (key) this.sendIn(REST_MS); // the server must not be left holding a request that changes things
    }
  }

  ask(slide, request) {
    // A scene that has been left, perhaps for taking long, must not hold up the next.
    if (request.kind === "open") this.asked = [];
    return new Promise((resolve, reject) => {
      this.asked.push({ id: `${this.name}-${++this.count}`, slide, request, resolve, reject });
      if (this.asked.length === 1) this.send();
    });
  }

  rest(slide, cursor) {
    Object.assign(this, { place: { slide, cursor }, unsent: true });
    if (!this.asked.length) this.sendIn(REST_MS);
  }

  flush() {
    if (this.unsent) this.send();
  }

  send() {
    const [first] = this.asked;
    const ask = first ? { id: first.id, slide: first.slide, ...first.request } : null;
    this.unsent = false;
    this.post(structuredClone({ key: this.key, ...this.place, ask, count: ++this.count }));
    clearTimeout(this.timer);
    if (first) this.sendIn(ASK_AGAIN_MS);
  }

  sendIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), milliseconds);
  }

  hear(reply) {
    if (!reply || reply.id !== this.asked[0]?.id) return;
    const { resolve, reject } = this.asked.shift();
    clearTimeout(this.timer);
    if (this.asked.length) this.send();
    else if (this.unsent) this.sendIn(REST_MS);
    if (reply.error) reject(new Error(reply.error));
    else resolve(JSON.parse(reply.text));
  }
}
