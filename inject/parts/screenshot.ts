// Finds the part of the page to picture, scrolls to it, and scrolls back afterwards.
import type { Agent, Handlers, Parts } from "../api";
import { failure } from "../failure";
import type { Area } from "../protocol.gen";

declare module "../api" {
  interface Parts {
    screenshot: { commands: Handlers<"screenshot"> };
  }
}

type Point = { x: number; y: number };

export default function screenshot(agent: Agent): Parts["screenshot"] {
  // Two agents may picture one tab at once; the page is put back when the last has finished.
  let staged = 0;
  const undo: (() => void)[] = [];

  /** Box by box: what `scrollIntoView` does across frames could not be undone in Firefox. */
  function bringIntoView(element: Element): void {
    const { width, height } = element.getBoundingClientRect();
    for (const box of ancestorsOf(element)) {
      const [at, port] = [cornerInViewport(element), cornerOfScrollport(box)];
      const left = overhang(at.x - port.x, width, box.clientWidth);
      const top = overhang(at.y - port.y, height, box.clientHeight);
      const before = { left: box.scrollLeft, top: box.scrollTop };
      undo.push(() => box.scrollTo({ ...before, behavior: "instant" }));
      box.scrollBy({ left, top, behavior: "instant" });
    }
  }

  async function areaOfElement(selector: string, nth: number | null): Promise<Area> {
    const element = await (await agent.load("dom")).locate(selector, nth);
    const { width, height } = element.getBoundingClientRect();
    if (!width || !height) throw failure("not_interactable", `${selector} takes up no room`);
    bringIntoView(element);
    const { x, y } = cornerInViewport(element);
    return areaAt(x + scrollX, y + scrollY, width, height);
  }

  return {
    commands: {
      async stage({ selector, nth }) {
        staged++;
        if (selector !== null) return areaOfElement(selector, nth);
        const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
        return areaAt(0, 0, scrollWidth, scrollHeight);
      },
      unstage() {
        staged = Math.max(0, staged - 1);
        if (!staged) for (const step of undo.splice(0).reverse()) step();
        return {};
      },
    },
  };
}

/** Through slots, shadow roots and frames. */
function ancestorsOf(element: Element): Element[] {
  const root = element.getRootNode() as { host?: Element; defaultView?: Window };
  const outer = root.host ?? root.defaultView?.frameElement;
  const parent = element.assignedSlot ?? element.parentElement ?? outer;
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** How far to scroll to show the whole of something, or else its start. */
function overhang(start: number, length: number, room: number): number {
  return Math.min(start, Math.max(0, start + length - room));
}

function cornerOfWindow(page: Document): Point {
  const frame = page.defaultView?.frameElement;
  if (!frame) return { x: 0, y: 0 };
  const { x, y } = cornerOfScrollport(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return { x: x + Number.parseFloat(paddingLeft), y: y + Number.parseFloat(paddingTop) };
}

function cornerInViewport(element: Element): Point {
  const [inner, outer] = [element.getBoundingClientRect(), cornerOfWindow(element.ownerDocument)];
  return { x: inner.x + outer.x, y: inner.y + outer.y };
}

function cornerOfScrollport(box: Element): Point {
  if (box === box.ownerDocument.scrollingElement) return cornerOfWindow(box.ownerDocument);
  const { x, y } = cornerInViewport(box);
  return { x: x + box.clientLeft, y: y + box.clientTop };
}

/** The size is rounded by itself, so that an element that has moved keeps it. */
function areaAt(x: number, y: number, width: number, height: number): Area {
  const fits = (start: number, length: number, room: number) =>
    start > -1 && start + length < room + 1;
  return {
    x: Math.round(x),
    y: Math.round(y),
    width: Math.ceil(width),
    height: Math.ceil(height),
    in_view: fits(x - scrollX, width, innerWidth) && fits(y - scrollY, height, innerHeight),
  };
}
