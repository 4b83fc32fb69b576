// The line to the engine. It carries one request at a time, and the cursor whenever that comes to rest.
//
// Streamlit merges what is sent at about the same moment, and would then rerun only the player's fragment,
// so that a click on one of its own widgets came to nothing. Messages and such clicks are kept apart here.

const REST_MS = 400;
const ASK_AGAIN_MS = 3000; // a request made while the server was down is lost
const LONGEST_HOLD_MS = 1000;
const AFTER_A_CLICK_MS = 100;

export class Channel {
  constructor() {
    const name = Math.random().toString(36).slice(2);
    Object.assign(this, { name, asked: [], held: [], count: 0, place: {}, quietUntil: 0 });
  }

  // A new key is another scene: what was asked about the last one no longer matters.
  restart(key) {
    const dropped = this.asked.splice(0);
    Object.assign(this, { key, place: {}, unsent: false });
    clearTimeout(this.timer);
    this.release();
    for (const { resolve } of dropped.filter(({ request }) => request.kind === "steer")) {
      resolve();
      if (key) this.sendIn(REST_MS); // the server must not be left holding a request that changes things
    }
  }

  // What is asked for `ahead` of need waits behind all else.
  ask(slide, request) {
    return new Promise((resolve, reject) => {
      const entry = { id: `${this.name}-${++this.count}`, slide, request, resolve, reject };
      const before = request.ahead ? -1 : this.asked.findIndex((each) => each.request.ahead);
      this.asked.splice(before < 0 ? this.asked.length : before, 0, entry);
      if (this.asked[0] === entry) this.send();
    });
  }

  // A scene that has been left, perhaps for taking long, must not hold up the next.
  forgetScenes() {
    this.asked = this.asked.filter(({ request }) => request.kind === "plotly");
    if (this.asked.length) this.sendIn(0);
  }

  rest(slide, cursor) {
    Object.assign(this, { place: { slide, cursor }, unsent: true });
    if (!this.asked.length) this.sendIn(REST_MS);
  }

  flush() {
    if (this.unsent) this.send();
  }

  // True if a click elsewhere must wait until the server has the cursor. `repeat` is then called to make it.
  holds(repeat) {
    this.flush();
    if (this.unheard) {
      if (this.held.push(repeat) === 1) this.holding = setTimeout(() => this.release(), LONGEST_HOLD_MS);
    } else this.quietUntil = performance.now() + AFTER_A_CLICK_MS;
    return Boolean(this.unheard);
  }

  release() {
    this.unheard = null;
    clearTimeout(this.holding);
    for (const repeat of this.held.splice(0)) repeat();
  }

  send() {
    if (this.held.length || performance.now() < this.quietUntil) return this.sendIn(AFTER_A_CLICK_MS);
    const [first] = this.asked;
    const ask = first ? { id: first.id, slide: first.slide, ...first.request } : null;
    Object.assign(this, { unsent: false, unheard: ++this.count });
    this.post(structuredClone({ key: this.key, ...this.place, ask, count: this.count }));
    clearTimeout(this.timer);
    if (first) this.sendIn(ASK_AGAIN_MS);
  }

  sendIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), milliseconds);
  }

  hear({ heard, reply }) {
    if (heard === this.unheard) this.release();
    if (!reply || reply.id !== this.asked[0]?.id) return;
    const { resolve, reject } = this.asked.shift();
    clearTimeout(this.timer);
    if (this.asked.length) this.send();
    else if (this.unsent) this.sendIn(REST_MS);
    if (reply.error) reject(new Error(reply.error));
    else resolve(JSON.parse(reply.text));
  }
}
