// The player as a component of the app, with the engine at the other end of a channel.

import { Channel } from "./channel.js";
import { Deck } from "./deck.js";

// Plotly comes over the channel, and only when a chart is shown. It must not displace Streamlit's own copy.
async function fetchPlotly(channel) {
  if (!window.mcpePlotly) {
    const script = document.createElement("script");
    script.textContent = await channel.ask(0, { kind: "plotly" });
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
    ask: (slide, request) => channel.ask(slide, request),
    steer: (slide, steered) => channel.ask(slide, { kind: "steer", steered }),
    rest: (slide, cursor) => channel.rest(slide, cursor),
    plotly: () => fetchPlotly(channel),
  });
  // Share and the other pages read the cursor from the server, so it is sent as the user turns to them.
  // That must be well before their click: Streamlit would merge the two, and rerun only the player.
  const leaving = ({ type, target }) => {
    if (player.deck.root.contains(target)) return;
    const playing = player.deck.view?.stepper?.playing;
    if (playing && type !== "pointerdown") return;
    if (playing) player.deck.view.stepper.play(false);
    channel.flush();
  };
  for (const type of ["pointerover", "pointerdown", "focusin"]) {
    document.addEventListener(type, leaving, { capture: true, signal: player.deck.ending.signal });
  }
  return player;
}

export default function livePlayer({ parentElement, data, setStateValue }) {
  parentElement.mcpePlayer ??= mountPlayer(parentElement);
  const player = parentElement.mcpePlayer;
  const { channel, deck } = player;
  channel.post = (message) => setStateValue("message", message);
  if (channel.key === data.key) channel.hear(data.reply);
  else {
    channel.restart(data.key);
    player.opening = data.opening;
    const moves = data.autoplay && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    deck.load(data.contents).then(() => moves && deck.view?.stepper.play(true));
  }
  return () => {
    channel.restart(null);
    deck.destroy();
    parentElement.mcpePlayer = null;
  };
}
