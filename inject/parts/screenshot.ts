// Finds the part of the page to picture, scrolls to it, and scrolls back afterwards.
import type { Agent, Handlers, Parts } from "../api";
import { failure } from "../failure";
import type { Area } from "../protocol.gen";

declare module "../api" {
  interface Parts {
    screenshot: { commands: Handlers<"screenshot"> };
  }
}

export default function screenshot(agent: Agent): Parts["screenshot"] {
  // Two agents may picture one tab at once; the page is put back when the last has finished.
  let staged = 0;
  const undo: (() => void)[] = [];

  function bringIntoView(element: Element): void {
    for (let box = parentOf(element); box; box = parentOf(box)) {
      const { scrollLeft: left, scrollTop: top } = box;
      const scrolled = box;
      undo.push(() => scrolled.scrollTo({ left, top, behavior: "instant" }));
    }
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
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
function parentOf(element: Element): Element | null {
  const root = element.getRootNode() as { host?: Element; defaultView?: Window };
  const outer = root.host ?? root.defaultView?.frameElement;
  return element.assignedSlot ?? element.parentElement ?? outer ?? null;
}

function cornerInViewport(element: Element): { x: number; y: number } {
  const { x, y } = element.getBoundingClientRect();
  const frame = element.ownerDocument.defaultView?.frameElement;
  if (!frame) return { x, y };
  const outer = cornerInViewport(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: x + outer.x + frame.clientLeft + Number.parseFloat(paddingLeft),
    y: y + outer.y + frame.clientTop + Number.parseFloat(paddingTop),
  };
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
