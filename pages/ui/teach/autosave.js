// Streamlit sends a field only when it is left. Sending it at each pause in typing too means that a
// refresh, or a phone that drops the tab, cannot lose a half-written answer.

const PAUSE_MS = 1500;

export default function autosave() {
  if (window.mcpeAutosave) return;
  window.mcpeAutosave = { timer: 0 };
  document.addEventListener("input", ({ target, isComposing }) => {
    if (!target.matches('[class*="st-key-assignment-answer"] :is(textarea, input[type="text"])')) return;
    clearTimeout(window.mcpeAutosave.timer);
    window.mcpeAutosave.timer = setTimeout(
      () => {
        if (target !== document.activeElement) return;
        target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
      },
      PAUSE_MS * (isComposing ? 3 : 1),
    );
  });
}
