// `@e12` names one element for as long as it is in the page.

const refs = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();
const collected = new FinalizationRegistry<string>((ref) => elements.delete(ref));
let count = 0;

export const REF = /^(?:@|ref=)(e\d+)$/;

/** The hub numbers refs on from the tab's last document, so an old one finds no new element. */
export function numberRefsAfter(last: number): void {
  count = Math.max(count, last);
}

export function lastRef(): number {
  return count;
}

export function refOf(element: Element): string {
  let ref = refs.get(element);
  if (!ref) {
    ref = `e${++count}`;
    refs.set(element, ref);
    elements.set(ref, new WeakRef(element));
    collected.register(element, ref);
  }
  return `@${ref}`;
}

export function elementOf(ref: string): Element | undefined {
  const element = elements.get(ref)?.deref();
  return element?.isConnected && element.ownerDocument.defaultView ? element : undefined;
}
