// Colours and text for numbers. The scales are Viridis, and ColorBrewer's blue to red and blues.

export const WD_SCALES = {
  value: ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725"],
  error: ["#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b"],
  count: ["#f7fbff", "#9ecae1", "#4292c6", "#08306b"],
};

export const WD_LEAST_NUMBER = 8;

const WD_SHADES = 128;
const wdPalettes = {};

function wdPalette(kind) {
  const stops = WD_SCALES[kind].map((hex) =>
    [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)),
  );
  return Array.from({ length: WD_SHADES + 1 }, (_, shade) => {
    const along = (shade / WD_SHADES) * (stops.length - 1);
    const below = Math.min(Math.floor(along), stops.length - 2);
    const rgb = stops[below].map((low, i) => Math.round(low + (stops[below + 1][i] - low) * (along - below)));
    const [r, g, b] = rgb.map((channel) => ((channel / 255 + 0.055) / 1.055) ** 2.4);
    // Black or white, whichever has more contrast: always at least 4.5 to 1.
    return { fill: `rgb(${rgb})`, ink: 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.179 ? "#000" : "#fff" };
  });
}

export function wdShade(value, { kind, low, high }) {
  wdPalettes[kind] ??= wdPalette(kind);
  const along = high - low > 1e-12 * Math.abs(high) ? (value - low) / (high - low) : 0.5;
  return wdPalettes[kind][Math.round(Math.max(0, Math.min(1, along)) * WD_SHADES)];
}

export const wdKnown = (value) => typeof value === "number" && !Number.isNaN(value);

// Limits that are not given come from the values. Errors are always centred on 0.
export function wdScale(given, values, blank) {
  const kind = given?.kind ?? "value";
  let [low, high] = [given?.low, given?.high];
  if (!wdKnown(low) || !wdKnown(high)) {
    const finite = Array.from(values ?? []).filter((value, state) => Number.isFinite(value) && !blank[state]);
    low = kind === "count" || !finite.length ? 0 : Math.min(...finite);
    high = finite.length ? Math.max(...finite) : 0;
  }
  const size = Math.max(Math.abs(low), Math.abs(high));
  return kind === "error" ? { kind, low: -size, high: size, size } : { kind, low, high, size };
}

// Halves round away from zero, as by hand and in the engine, though the float for 0.925 is a hair short.
const wdNudged = (value) => value * (1 + 1e-14);

export const wdFigures = (value, figures) => Number(wdNudged(value).toPrecision(figures));

export function wdNumber(exact, decimals, room = 7) {
  const value = wdNudged(exact);
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  let text = value.toFixed(decimals);
  for (let fewer = decimals - 1; fewer >= 0 && text.length > room; fewer--) text = value.toFixed(fewer);
  if (text.length > Math.max(room, 5)) text = value.toExponential(room > 5 ? 1 : 0).replace("e+", "e");
  return (Number(text) === 0 ? text.replace("-", "") : text).replace("-", "−");
}

export const wdPrecise = (value) =>
  Number.isFinite(value) ? String(wdFigures(value, 5)).replace("-", "−") : wdNumber(value, 0);

// One size and one number of decimals for every cell; `size` is 0 if no number would be legible.
export function wdLettering(scale, width, tallest) {
  const whole = Math.min(Math.round(scale.size).toFixed(0).length, 6) + (scale.low < 0 ? 1 : 0);
  const wanted = scale.size >= 100 ? 0 : scale.size > 10.5 ? 1 : scale.size >= 0.1 || !scale.size ? 2 : 3;
  for (let decimals = scale.kind === "count" ? 0 : wanted; ; decimals--) {
    const characters = whole + (decimals ? decimals + 0.5 : 0);
    const size = Math.min(tallest, (width * 0.88) / (0.57 * Math.max(characters, 2)));
    if (size >= Math.min(10, tallest) || decimals <= (scale.size < 0.5 ? 2 : scale.size < 5 ? 1 : 0)) {
      return { decimals, size: size < WD_LEAST_NUMBER ? 0 : size, room: Math.floor(width / (0.53 * size)) };
    }
  }
}
