// Keeps the user's work in the browser. Every key goes to localStorage, which all tabs share. The
// scene also goes to sessionStorage, so that each tab comes back from a refresh as it was.

import { onReconnecting } from "./reconnecting.js";

const PREFIX = "mcpe:";
const SCENE = "scene.";
const TAB_HAS_SCENE = "mcpe-tab";
const REPORT_AGAIN_MS = 10000;

// Streamlit evaluates this module once for each mount, so what the mounts share lives on the window.
window.mcpeStorage ??= { id: null, saved: 0, stale: false, refused: false, amend };
const kept = window.mcpeStorage;

function read(storage) {
  const keys = Object.keys(storage).filter((key) => key.startsWith(PREFIX));
  return Object.fromEntries(keys.map((key) => [key.slice(PREFIX.length), storage.getItem(key)]));
}

function contents() {
  try {
    const shared = read(localStorage);
    if (!sessionStorage.getItem(TAB_HAS_SCENE)) {
      for (const [key, text] of Object.entries(shared)) {
        if (key.startsWith(SCENE)) sessionStorage.setItem(PREFIX + key, text);
      }
      sessionStorage.setItem(TAB_HAS_SCENE, "1");
    }
    return { shared, tab: read(sessionStorage), workspace: kept.id, saved: kept.saved };
  } catch {
    return {};
  }
}

function save({ version, unsaved }) {
  if (version <= kept.saved) return;
  try {
    for (const [key, [written, text]] of Object.entries(unsaved)) {
      if (written <= kept.saved) continue;
      if (key.startsWith(SCENE)) sessionStorage.setItem(PREFIX + key, text);
      if (text === "null") localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, text);
    }
    kept.saved = version;
    kept.refused = false;
  } catch {
    if (!kept.refused) kept.send("refused", true);
    kept.refused = true;
  }
}

// For a change that the page is closing too soon to send: this tab comes back from a refresh with it.
function amend(section, fields) {
  const key = PREFIX + SCENE + section;
  try {
    sessionStorage.setItem(key, JSON.stringify({ ...JSON.parse(sessionStorage.getItem(key)), ...fields }));
  } catch {
    // The user has been told already if the storage is full or switched off.
  }
}

function report() {
  kept.stale = false;
  kept.send("report", contents());
}

function followOtherTabs() {
  window.addEventListener("storage", ({ key }) => {
    const theirOwn = key?.startsWith(PREFIX + SCENE) && key !== `${PREFIX}${SCENE}world`;
    if (key?.startsWith(PREFIX) && !theirOwn) kept.stale = true;
  });
  // Waiting for the user to come back stops two tabs from answering each other for ever.
  for (const type of ["focus", "pointerover", "keydown"]) {
    window.addEventListener(type, () => kept.stale && report(), true);
  }
}

export default function keep({ data, setTriggerValue }) {
  if (kept.id === null) {
    followOtherTabs();
    onReconnecting(report);
  }
  const isNewWorkspace = kept.id !== data.id;
  if (isNewWorkspace) Object.assign(kept, { id: data.id, saved: 0 });
  if (data.listens) kept.send = setTriggerValue;
  if (data.loaded) {
    clearInterval(kept.timer);
    save(data);
  } else if (isNewWorkspace) {
    clearInterval(kept.timer);
    kept.timer = setInterval(report, REPORT_AGAIN_MS);
    report();
  }
}
