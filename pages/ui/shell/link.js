// A link in a box, with a button that copies it.

export default function showLink({ parentElement, data }) {
  const box = document.createElement("input");
  Object.assign(box, { readOnly: true, value: data.address, ariaLabel: "Link" });
  box.addEventListener("focus", () => box.select());

  const button = document.createElement("button");
  Object.assign(button, { type: "button", textContent: "Copy link", ariaLive: "polite" });
  button.addEventListener("click", () => {
    box.select();
    // navigator.clipboard does not exist on plain http, which is how a lecturer's laptop serves a room.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });

  const row =
    parentElement.querySelector(".link") ?? parentElement.appendChild(document.createElement("div"));
  row.className = "link";
  row.replaceChildren(box, button);
}
