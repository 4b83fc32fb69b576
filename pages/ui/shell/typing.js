// React ignores a value that is set in the usual way, so this sets it as typing does.
export function typeInto(field, text) {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
  field.dispatchEvent(new InputEvent("input", { bubbles: true }));
}
