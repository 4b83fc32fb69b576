// The keys work wherever the focus is, except where they already mean something to what has it.

const TYPING = "textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=radio])";
const OVERLAYS = 'dialog[open], [role="dialog"], [role="listbox"]';
const USES_ARROWS = 'select, input, [role="application"], [role="radio"], [role="slider"], .pl-scroll';
const USES_SPACE = 'button, a, summary, select, input, [role="application"]';
const FORWARD = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const BY_UPDATE = { ArrowDown: 1, ArrowUp: -1 };

// `handle(key, press)` returns true if it took the key; `press` is the move that the key stands for, if any.
export function listenToKeys(handle, signal) {
  // A control keeps its keys if it was reached with Tab. After a click they go on stepping.
  let tabbed = false;
  const options = { capture: true, signal };
  document.addEventListener(
    "pointerdown",
    () => {
      tabbed = false;
    },
    options,
  );
  document.addEventListener(
    "keydown",
    (event) => {
      const key = event.key?.length === 1 ? event.key.toLowerCase() : (event.key ?? "");
      const target = event.composedPath()[0];
      tabbed ||= key === "Tab";
      if (event.ctrlKey || event.metaKey || event.altKey || target.closest?.(`${TYPING}, ${OVERLAYS}`))
        return;
      const theirs = key === " " ? USES_SPACE : key.startsWith("Arrow") ? USES_ARROWS : null;
      if (tabbed && theirs && target.closest?.(theirs)) return;
      const press = FORWARD[key]
        ? { by: FORWARD[key], stride: event.shiftKey ? "episode" : undefined }
        : BY_UPDATE[key] && { by: BY_UPDATE[key], stride: "update" };
      if (!handle(key, press)) return;
      event.preventDefault();
      event.stopPropagation();
    },
    options,
  );
}
