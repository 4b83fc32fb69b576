// The player: one scene, or a lecture's scenes with their captions, on the page or presented full screen.

import { htmlPart } from "../world/svg.js";
import { FiguresView } from "./figures.js";
import { listenToKeys } from "./keys.js";
import { box, button, chooser, iconButton, write } from "./parts.js";
import { SteppedView } from "./stepped.js";

export class Deck {
  // `source` has open(slide), plotly() and rest(slide, cursor); with an engine, ask, steer,
  // prepare(slide) and leave() too.
  constructor(parent, source) {
    Object.assign(this, { source, waiting: [], ending: new AbortController(), presenting: false });
    this.root = htmlPart(parent, "section", { class: "pl", "aria-label": "Player" });
    this.inner = box(this.root, "pl-inner");
    this.top = box(this.inner, "pl-top");
    this.caption = box(this.inner, "pl-caption");
    this.stage = box(this.inner, "pl-stage");
    this.warning = htmlPart(this.inner, "div", { class: "pl-warning", role: "status" });
    this.spoken = htmlPart(this.root, "div", {
      class: "pl-spoken",
      "aria-live": "polite",
      "aria-atomic": true,
    });
    this.presenter = button(this.top, "Present", () => this.present(), { class: "pl-present" });
    const { signal } = this.ending;
    listenToKeys((key, press) => this.root.isConnected && this.key(key, press), signal);
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.present(false), {
      signal,
    });
    window.addEventListener("resize", () => this.fit(), { signal });
  }

  // `contents` has slides [{title, caption, rounds}], lecture, colours and the slide to start on.
  load(contents) {
    Object.assign(this, { contents, left: new Map(), ready: new Map() });
    this.top.replaceChildren();
    if (contents.lecture) {
      this.heading = htmlPart(this.top, "h2");
      const turner = box(this.top, "pl-tools pl-quiet");
      iconButton(turner, "back", "Previous scene", () => this.turn(-1));
      const titles = contents.slides.map((slide, at) => [at, `${at + 1}. ${slide.title}`]);
      this.menu = chooser(turner, "Scene", titles, (at) => this.show(Number(at)));
      iconButton(turner, "on", "Next scene", () => this.turn(1));
      turner.append(this.presenter);
      this.counter = box(this.top, "pl-status");
    }
    return this.show(contents.slide, false);
  }

  async show(index, turned = true) {
    const { slides, lecture, colours } = this.contents;
    const { source } = this;
    const slide = slides[index];
    const ticket = {};
    Object.assign(this, { index, loading: ticket });
    this.view?.destroy();
    this.view = null;
    source.leave?.();
    this.root.dataset.slide = index;
    this.root.classList.toggle("pl-words", slide.words);
    write(this.caption, slide.caption);
    if (lecture) {
      write(this.heading, slide.title);
      write(this.counter, `${index + 1} / ${slides.length}`);
      write(this.spoken, `${slide.title}. ${slide.caption}`);
      this.menu.value = index;
      if (turned) source.rest(index, null);
    }
    const warn = (text) => write(this.warning, text);
    warn("");
    this.stage.setAttribute("aria-busy", true);
    const open = () => source.open(index).catch((error) => ({ error: error.message }));
    const content = await (slide.words ? {} : (this.ready.get(index) ?? open()));
    if (this.loading !== ticket) return;
    this.loading = null;
    this.stage.setAttribute("aria-busy", false);
    if (!content.error) this.ready.set(index, content);
    if (content.error) warn(content.error);
    else if (content.overview) {
      let announce = !lecture; // a lecture's caption is what is said as its scene opens
      this.view = new SteppedView(this.stage, content, {
        colours,
        warn,
        rounds: slide.rounds,
        say: (text) => announce && write(this.spoken, text),
        rest: (cursor) => {
          announce = true;
          source.rest(index, cursor);
        },
        ask: source.ask && ((request) => source.ask(index, request)),
        steer: source.steer && ((steered) => source.steer(index, steered)),
        leave: lecture ? (by, takeRest) => this.turn(by, takeRest) : null,
      });
      if (!lecture) this.view.tools.append(this.presenter);
    } else if (!slide.words)
      this.view = new FiguresView(this.stage, content, { plotly: source.plotly, warn });
    if (turned || this.presenting) this.prepareNext();
    for (const [key, press] of this.waiting.splice(0)) this.key(key, press);
  }

  // The scenes on either side are kept ready, so that the room does not watch a blank screen.
  async prepareNext() {
    const { ready, source } = this;
    const next = this.index + 1;
    for (const index of ready.keys()) if (Math.abs(index - this.index) > 1) ready.delete(index);
    if (!source.prepare || ready.has(next) || this.contents.slides[next]?.words !== false) return;
    const content = await source.prepare(next).catch(() => null); // its error is shown when its turn comes
    if (!content) return;
    ready.set(next, content);
    this.root.dataset.prepared = next;
    if (content.charts?.length) source.plotly();
  }

  // `takeRest` hands over the presses still queued in the scene that is left.
  turn(by, takeRest = () => []) {
    const index = this.index + by;
    if (!this.contents.slides[index]) return;
    // One click too many is undone by one click back: the scene is found where it was left.
    const left = by < 0 && this.left.get(index);
    if (this.view) this.left.set(this.index, this.view.stepper?.cursor);
    const presses = [...(left ? [{ to: [left.episode, left.frame] }] : []), ...takeRest()];
    this.waiting.push(...presses.map((press) => ["", press]));
    this.show(index);
  }

  key(key, press) {
    const turn = this.contents?.lecture && { n: 1, p: -1 }[key];
    if (key === "f") this.present();
    else if (key === "Escape" && this.presenting && !this.view?.steering) this.present(false);
    else if (turn) {
      this.waiting = [];
      this.turn(turn);
    } else if (this.loading && press?.by < 0 && !this.waiting.length && this.contents.lecture) this.turn(-1);
    else if (this.loading && press) this.waiting.push([key, press]);
    else if (key !== "Tab" && this.view?.key?.(key)) return true;
    else if (!press) return false;
    else if (this.view?.press) this.view.press(press);
    else if (press.by) this.turn(press.by);
    return true;
  }

  present(presenting = !this.presenting) {
    if (presenting === this.presenting) return;
    this.presenting = presenting;
    this.root.classList.toggle("pl-presenting", presenting);
    write(this.presenter, presenting ? "Exit" : "Present");
    // Where full screen is not allowed, as on some phones and in frames, the player still fills the window.
    if (presenting) this.root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    if (presenting) document.activeElement?.blur();
    if (presenting && !this.loading) this.prepareNext();
    this.fit();
  }

  // A larger screen shows the same picture larger, as a projector should.
  fit() {
    this.inner.style.zoom = this.presenting
      ? Math.max(Math.min(innerWidth / 1280, innerHeight / 720), 1)
      : "";
  }

  destroy() {
    this.loading = null;
    this.ending.abort();
    this.view?.destroy();
    this.root.remove();
  }
}
