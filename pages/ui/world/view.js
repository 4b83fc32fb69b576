import { createWorld } from "./world.js";

const views = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  const { drawing, shown, label, height, selectable } = data;
  const identity = JSON.stringify([drawing, label, height, selectable]);
  if (views.get(parentElement)?.identity !== identity) {
    views.get(parentElement)?.world.destroy();
    const options = { label, fit: "width", maxHeight: height, table: true };
    if (selectable) options.onSelect = (state) => setTriggerValue("picked", state);
    views.set(parentElement, { identity, world: createWorld(parentElement, drawing, options) });
  }
  views.get(parentElement).world.update(shown);
  return () => {
    views.get(parentElement)?.world.destroy();
    views.delete(parentElement);
  };
}
