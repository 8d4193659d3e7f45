// The page as one tree: open shadow roots and same-origin frames are in it, Z1's panel is not.
// A frame has classes of its own, so nothing here uses `instanceof`.

export const PANEL = "z1-panel";
const NEVER_SHOWN = new Set([PANEL, "head", "script", "style", "template", "noscript", "noframes"]);

export const FRAMES = "iframe, frame, object, embed";
export const MUTATIONS = { subtree: true, childList: true, characterData: true, attributes: true };
const FRAME_TAGS = new Set(FRAMES.split(", "));

export type Root = Document | ShadowRoot;

export function isElement(node: Node): node is Element {
  return node.nodeType === Node.ELEMENT_NODE;
}

export function is<Tag extends keyof HTMLElementTagNameMap>(
  element: Element,
  tag: Tag,
): element is HTMLElementTagNameMap[Tag] {
  return element.localName === tag;
}

export function isContent(element: Element): boolean {
  return !NEVER_SHOWN.has(element.localName);
}

export function windowOf(element: Element): Window & typeof globalThis {
  return element.ownerDocument.defaultView ?? window;
}

export function innerRoot(element: Element): Root | null {
  if (element.localName === PANEL) return null;
  if (!isFrame(element)) return element.shadowRoot;
  return (element as HTMLIFrameElement).contentDocument ?? null;
}

export function isFrame(element: Element): boolean {
  return FRAME_TAGS.has(element.localName);
}

/** A frame whose content the browser keeps from this page. */
export function isUnread(element: Element): boolean {
  return isFrame(element) && !innerRoot(element);
}

/** The shadow roots and frames at any depth inside `scope`. */
export function rootsWithin(scope: Root | Element): Root[] {
  const roots: Root[] = [];
  const enter = (element: Element) => {
    const root = innerRoot(element);
    if (root) roots.push(root, ...rootsWithin(root));
  };
  if (isElement(scope)) enter(scope);
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  // Each question doubles the walk. The window lists its frames, but for those in shadow roots.
  const mayHaveFrames = scope !== document || 0 in window;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const element = node as Element;
    if (element.shadowRoot || (mayHaveFrames && "contentDocument" in element)) enter(element);
  }
  return roots;
}

/** Visits the nodes that are rendered directly inside the element. */
export function eachChild(element: Element, visit: (child: Node) => void): void {
  const assigned = is(element, "slot") ? element.assignedNodes() : [];
  if (assigned.length) {
    assigned.forEach(visit);
  } else if (!is(element, "textarea")) {
    const parent = innerRoot(element) ?? element;
    for (let child = parent.firstChild; child; child = child.nextSibling) visit(child);
  }
}

export function hostOf(root: Node): Element | null {
  // A link that has left the page is its own root, and its `host` is a part of its address.
  if (root === document || root.nodeType === Node.ELEMENT_NODE) return null;
  return (root as ShadowRoot).host ?? (root as Document).defaultView?.frameElement ?? null;
}

export function parentOf(element: Element): Element | null {
  return element.assignedSlot ?? element.parentElement ?? hostOf(element.getRootNode());
}

/** The element, then everything around it, from the inside out. */
export function lineage(element: Element | null): Element[] {
  const line = [];
  for (let each = element; each; each = parentOf(each)) line.push(each);
  return line;
}

export function focusedElement(): Element {
  let focused = document.activeElement ?? document.documentElement;
  for (let inner = innerRoot(focused)?.activeElement; inner; ) {
    focused = inner;
    inner = innerRoot(focused)?.activeElement;
  }
  return focused;
}

/** Whether it takes up room and is not styled away. It may be scrolled out of view. */
export function isVisible(element: Element): boolean {
  const select = is(element, "option") && element.closest("select");
  if (select) return isVisible(select);
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(element).display === "contents" && hasVisibleContent(element);
  }
  const { width, height } = element.getBoundingClientRect();
  if (width === 0 || height === 0) return !isCollapsed(element) && hasVisibleContent(element);
  const frame = hostOf(element.ownerDocument);
  return (!frame || isVisible(frame)) && !lineage(element).some(isCollapsed);
}

/** A closed dialog may stay laid out, and only be transparent and let the pointer through. */
export function isAtHand(element: Element): boolean {
  const isClear = !element.checkVisibility({ opacityProperty: true });
  return isVisible(element) && !(isClear && getComputedStyle(element).pointerEvents === "none");
}

/** Shut, as an accordion is: what it holds is laid out, and all of that is cut off. */
export function isCollapsed(element: Element): boolean {
  if (element.clientHeight) return false;
  const style = getComputedStyle(element);
  if (style.overflowY === "visible" || style.display === "contents") return false;
  // Last, because for an inline element the browser walks all that shares its paragraph.
  return (element as HTMLElement).offsetHeight === 0 && !element.matches("html, body");
}

function hasVisibleContent(element: Element): boolean {
  let found = false;
  eachChild(element, (child) => {
    found ||= isElement(child) ? isVisible(child) : takesRoom(child);
  });
  return found;
}

function takesRoom(text: Node): boolean {
  const range = new Range();
  range.selectNodeContents(text);
  return range.getBoundingClientRect().width > 0;
}
