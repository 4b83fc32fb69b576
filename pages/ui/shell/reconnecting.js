// Carries on after the server was out of reach. Streamlit reconnects without a run, so a restarted
// server would drop the user's next action, and it takes the focus and the text from a field being typed in.

import { typeInto } from "./typing.js";

const SETTLE_MS = 300;

function resumeTyping({ field, text }) {
  if (!field.isConnected || field.disabled) return;
  field.focus();
  // React notices only a value that changes.
  for (const value of ["", text]) typeInto(field, value);
}

export function onReconnecting(run) {
  const app = document.querySelector('[data-testid="stApp"]');
  let connected = true;
  let typing = null;
  new MutationObserver(() => {
    const wasConnected = connected;
    connected = app.dataset.testConnectionState === "CONNECTED";
    if (wasConnected && !connected) {
      const field = document.activeElement;
      if (field.matches('textarea, input[type="text"]')) typing = { field, text: field.value };
    } else if (connected && !wasConnected) {
      run();
    } else if (connected && typing && app.dataset.testScriptState === "notRunning") {
      setTimeout(resumeTyping, SETTLE_MS, typing);
      typing = null;
    }
  }).observe(app, { attributeFilter: ["data-test-connection-state", "data-test-script-state"] });
}
