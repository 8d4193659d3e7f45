// Changes to a field, made so that the browser, React and rich-text editors all notice.
import { is, windowOf } from "../tree";

const COMMANDS = {
  insertText: "insertText",
  insertParagraph: "insertParagraph",
  insertLineBreak: "insertLineBreak",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
};

// Fields whose `change` event is still to come, each with the end of its listeners.
const uncommitted = new WeakMap<Element, AbortController>();

export function isTextField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  const typed = /^(text|search|url|tel|email|password|number)$/;
  return is(element, "textarea") || (is(element, "input") && typed.test(element.type));
}

export function takesText(element: Element): boolean {
  return isTextField(element) ? !element.readOnly : (element as HTMLElement).isContentEditable;
}

/** Through the browser's own editor, which minds the selection, `maxlength` and undo. */
export function edit(field: Element, inputType: keyof typeof COMMANDS, data?: string): void {
  const init = { inputType, data: data ?? null, bubbles: true, cancelable: true, composed: true };
  if (!field.dispatchEvent(new (windowOf(field).InputEvent)("beforeinput", init))) return;
  field.ownerDocument.execCommand(COMMANDS[inputType], false, data);
  if (isTextField(field) && !uncommitted.has(field)) awaitCommit(field);
}

/** The browser sends `change` on blur only in a window that has the focus. */
function awaitCommit(field: Element): void {
  const listening = new AbortController();
  const { signal } = listening;
  uncommitted.set(field, listening);
  field.addEventListener("blur", () => commit(field), { signal });
  field.addEventListener("change", () => uncommitted.delete(field) && listening.abort(), {
    signal,
  });
}

export function commit(field: Element): void {
  if (!uncommitted.has(field) || !isTextField(field)) return;
  announce(field, "change");
  // The browser does not know of this, and may send its own for the same value on blur.
  const { value } = field;
  const dropRepeat = (event: Event) => {
    const isRepeat = event.isTrusted && event.target === field && field.value === value;
    if (isRepeat) event.stopImmediatePropagation();
  };
  const view = windowOf(field);
  view.addEventListener("change", dropRepeat, true);
  const end = () => view.removeEventListener("change", dropRepeat, true);
  field.addEventListener("blur", end, { once: true });
}

export function selectContents(field: Element): void {
  if (isTextField(field)) field.select();
  else field.ownerDocument.getSelection()?.selectAllChildren(field);
}

/** For fields that are not typed into. React ignores a value set through the element itself. */
export function setValue(field: HTMLInputElement, value: string): void {
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
  announce(field, "input", "change");
}

export function announce(field: Element, ...types: string[]): void {
  for (const type of types) {
    const init = { bubbles: true, composed: type === "input" };
    field.dispatchEvent(new (windowOf(field).Event)(type, init));
  }
}
