// Streamlit sends a field only when it is left. So that a refresh, or a phone that drops the tab, loses
// nothing, a field is also sent at each pause in typing, and every keystroke is noted in the tab.

import { typeInto } from "./shell/typing.js";

const PAUSE_MS = 1500;
const DRAFT = "mcpe-draft";
const LOOK_AGAIN_MS = 100;
const MOST_LOOKS = 100;

function nameOf(field) {
  const classes = field.closest('[class*="st-key-"]').classList;
  return [...classes].find((each) => each.startsWith("st-key-"));
}

function watched() {
  const within = `[class*="st-key-${window.mcpeTyping.prefix}"]`;
  return [...document.querySelectorAll(`${within} :is(textarea, input[type="text"]):not([role="combobox"])`)];
}

function send(field) {
  field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
}

// Returns the draft that it replaces.
function note(draft) {
  try {
    const earlier = JSON.parse(sessionStorage.getItem(DRAFT));
    sessionStorage.removeItem(DRAFT);
    if (draft) sessionStorage.setItem(DRAFT, JSON.stringify(draft));
    return earlier;
  } catch {
    return null; // storage is full or switched off, which the app warns of elsewhere
  }
}

function restore(draft, looks = 0) {
  const field = watched()[draft.place];
  if (!field || nameOf(field) !== draft.name) {
    if (looks < MOST_LOOKS) setTimeout(restore, LOOK_AGAIN_MS, draft, looks + 1);
    return;
  }
  typeInto(field, draft.text);
  setTimeout(() => {
    send(field);
    note(null);
  }, LOOK_AGAIN_MS);
}

function watch() {
  let timer = 0;
  document.addEventListener("input", ({ target, isComposing }) => {
    const place = watched().indexOf(target);
    if (place < 0) return;
    note({ address: location.href, place, name: nameOf(target), text: target.value });
    clearTimeout(timer);
    const pause = PAUSE_MS * (isComposing ? 3 : 1);
    timer = setTimeout(() => target === document.activeElement && send(target), pause);
  });
  // Leaving the field sends it. Leaving the window, say for its refresh button, may be too late for that.
  document.addEventListener("focusout", () => document.hasFocus() && note(null));
}

export default function autosave({ data }) {
  // Streamlit evaluates this module once for each mount.
  const isFirst = !window.mcpeTyping;
  window.mcpeTyping = data;
  if (!isFirst) return;
  watch();
  // A tab that was sent to another address, such as a shared link, has other work in its fields.
  const draft = note(null);
  if (draft && draft.address === performance.getEntriesByType("navigation")[0]?.name) restore(draft);
}
