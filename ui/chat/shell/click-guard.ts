// A click is meant for what the user saw. So no button acts until it has been in its place, with
// its label, for long enough to be read. Give a button a `key` if it can change its target.

const SETTLE_MS = 500;

const arrivals = new WeakMap<Element, number>();
let pointer: { x: number; y: number } | undefined;
let pointedAt: Element | undefined;
/** Of the first press in a double click, which is aimed once. */
let aimedAt = 0;
let isPressed = false;

export function guardClicks(): void {
  new MutationObserver(findArrivals).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["aria-label"],
  });
  addEventListener("pointermove", follow, true);
  addEventListener("pointerdown", follow, true);
  addEventListener("scroll", follow, true);
  addEventListener("mousedown", aim, true);
  addEventListener("click", refuseIfEarly, true);
  addEventListener("keydown", refuseIfHeld, true);
}

function buttonAround(node: unknown): Element | undefined {
  const element = node instanceof Text ? node.parentElement : node;
  return (element instanceof Element && element.closest("button")) || undefined;
}

function follow(event?: Event): void {
  if (event instanceof PointerEvent) pointer = { x: event.clientX, y: event.clientY };
  pointedAt = pointer && buttonAround(document.elementFromPoint(pointer.x, pointer.y));
}

/** The buttons that are new, have a new label, or have slid under the pointer. */
function findArrivals(changes: MutationRecord[]): void {
  const before = pointedAt;
  follow();
  const found = changes.flatMap(({ target, addedNodes }) => [
    buttonAround(target),
    ...[...addedNodes].flatMap((node) =>
      node instanceof Element ? [buttonAround(node), ...node.querySelectorAll("button")] : [],
    ),
  ]);
  if (pointedAt !== before) found.push(pointedAt);
  hold(found.filter((button) => button !== undefined));
}

function hold(buttons: Element[]): void {
  if (!buttons.length) return;
  const now = performance.now();
  for (const button of buttons) {
    arrivals.set(button, now);
    button.ariaDisabled = "true";
  }
  setTimeout(() => {
    for (const button of buttons) if (arrivals.get(button) === now) button.ariaDisabled = null;
  }, SETTLE_MS);
}

function aim({ detail: presses, timeStamp }: MouseEvent): void {
  if (presses === 1) aimedAt = timeStamp;
  isPressed = true;
}

function refuseIfEarly(click: MouseEvent): void {
  const button = buttonAround(click.target);
  const arrival = (button && arrivals.get(button)) ?? -Infinity;
  const byPointer = isPressed && click.detail > 0; // A key or a screen reader presses nothing.
  isPressed = false;
  if ((byPointer ? aimedAt : click.timeStamp) - arrival >= SETTLE_MS) return;
  click.preventDefault();
  click.stopImmediatePropagation();
}

/** A key that is held down would go on to whatever comes next. */
function refuseIfHeld(press: KeyboardEvent): void {
  const acts = press.key === "Escape" || (press.key === "Enter" && buttonAround(press.target));
  if (!press.repeat || !acts) return;
  press.preventDefault();
  press.stopImmediatePropagation();
}
