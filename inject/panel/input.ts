// Keeps the panel's input from the app, whose capturing listeners would otherwise see it first.

const DETAILS = ["key", "shiftKey", "button", "pointerId", "clientX", "clientY"];
const LEAVING = /^(blur|focusout)$/;
const POINTING = /^(pointer|mouse)/;

/**
 * Stops an event at the window, and hands the panel a copy that cannot leave its shadow root.
 * The original still has its default effect, such as typing a letter or ticking a box.
 */
export function inputInterceptor(host: Element): (event: Event) => void {
  let pressedInApp = false;

  return (event) => {
    const path = event.composedPath();
    const inPanel = path.includes(host);
    if (event instanceof PointerEvent && event.type !== "pointerup") {
      if (event.type === "pointerdown") pressedInApp = !inPanel;
      else if (!event.buttons) pressedInApp = false;
    }
    if (!inPanel) {
      // A focus trap would take the focus back, and a menu would close.
      const leavesForPanel =
        LEAVING.test(event.type) && (event as FocusEvent).relatedTarget === host;
      if (leavesForPanel) event.stopImmediatePropagation();
      return;
    }
    // A drag that began in the app must be able to end above the panel.
    if (pressedInApp && POINTING.test(event.type)) return;
    event.stopImmediatePropagation();
    if (path[0] === host) return;
    const copy = new Event(event.type, { bubbles: event.bubbles, cancelable: true });
    for (const name of DETAILS) Reflect.set(copy, name, Reflect.get(event, name));
    if (!path[0]?.dispatchEvent(copy)) event.preventDefault();
  };
}

export function isEscape(event: Event): boolean {
  return event.type === "keydown" && (event as KeyboardEvent).key === "Escape";
}

/** Alt+Shift+Z, which types another character on a Mac. A script's key is not the user's. */
export function isShortcut(event: Event): boolean {
  const { type, key, code, altKey, shiftKey, ctrlKey, metaKey, repeat } = event as KeyboardEvent;
  if (type !== "keydown" || !event.isTrusted || repeat) return false;
  const isZ = /^[a-z]$/i.test(key) ? key.toUpperCase() === "Z" : code === "KeyZ";
  return isZ && altKey && shiftKey && !ctrlKey && !metaKey;
}
