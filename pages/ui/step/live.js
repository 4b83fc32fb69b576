// The player as a component of the app, with the engine at the other end of a channel.

import { Channel } from "./channel.js";
import { Deck } from "./deck.js";

// Plotly comes over the channel, and only when a chart is shown. It must not displace Streamlit's own copy.
async function fetchPlotly(channel) {
  if (!window.mcpePlotly) {
    const script = document.createElement("script");
    script.textContent = await channel.ask(0, { kind: "plotly", ahead: true });
    const theirs = window.Plotly;
    document.head.append(script);
    script.remove();
    [window.mcpePlotly, window.Plotly] = [window.Plotly, theirs];
  }
  return window.mcpePlotly;
}

function mountPlayer(parent) {
  const channel = new Channel();
  const player = { channel };
  player.deck = new Deck(parent, {
    open: async (slide) => {
      const { opening } = player;
      player.opening = null;
      return opening ? JSON.parse(opening) : channel.ask(slide, { kind: "open" });
    },
    prepare: (slide) => channel.ask(slide, { kind: "open", ahead: true }),
    leave: () => channel.forgetScenes(),
    ask: (slide, request) => channel.ask(slide, request),
    steer: (slide, steered) => channel.ask(slide, { kind: "steer", steered }),
    rest: (slide, cursor) => channel.rest(slide, cursor),
    plotly: () => {
      player.plotly ??= fetchPlotly(channel);
      return player.plotly;
    },
  });
  // Share and the other pages read the cursor from the server, so it is sent as the user turns to them.
  const leaving = ({ type, target }) => {
    if (player.deck.root.contains(target)) return;
    const playing = player.deck.view?.stepper?.playing;
    if (playing && type !== "pointerdown") return;
    if (playing) player.deck.view.stepper.play(false);
    channel.flush();
  };
  const clicked = (event) => {
    if (event.composedPath().includes(player.deck.root)) return;
    // Streamlit's widgets make a click of their own when the real one does not come.
    const copy = !event.isTrusted && channel.held.length > 0;
    if (!copy && !channel.holds(() => event.target.dispatchEvent(new PointerEvent("click", event)))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const options = { capture: true, signal: player.deck.ending.signal };
  for (const type of ["pointerover", "pointerdown", "focusin"])
    document.addEventListener(type, leaving, options);
  window.addEventListener("click", clicked, options);
  const closing = () => {
    const { cursor } = channel.place;
    if (cursor && !player.deck.contents.lecture) window.mcpeStorage.amend("step", cursor);
  };
  window.addEventListener("pagehide", closing, options);
  return player;
}

export default function livePlayer({ parentElement, data, setStateValue }) {
  parentElement.mcpePlayer ??= mountPlayer(parentElement);
  const player = parentElement.mcpePlayer;
  const { channel, deck } = player;
  channel.post = (message) => setStateValue("message", message);
  if (channel.key === data.key) channel.hear(data);
  else {
    channel.restart(data.key);
    Object.assign(player, { opening: data.opening, plotly: null });
    const moves = data.autoplay && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    deck.load(data.contents).then(() => moves && deck.view?.stepper.play(true));
  }
  return () => {
    channel.restart(null);
    deck.destroy();
    parentElement.mcpePlayer = null;
  };
}
