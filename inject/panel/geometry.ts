// Moving and resizing. The panel hangs from the viewport's bottom right corner.
import type { Layout } from "../protocol.gen";

export type Box = Pick<Layout, "right" | "bottom" | "width" | "height">;
export const EDGES = ["n", "s", "w", "e", "nw", "ne", "sw", "se"] as const;
export type Edge = (typeof EDGES)[number];

const MIN_WIDTH = 380;
const MIN_HEIGHT = 240;
const DRAG_THRESHOLD = 4;

function clamp(value: number, least: number, most: number): number {
  return Math.round(Math.max(0, Math.min(Math.max(value, least), most)));
}

/** The nearest box that lies within the viewport. */
export function fitted(box: Box): Box {
  const width = clamp(box.width, 0, innerWidth);
  const height = clamp(box.height, 0, innerHeight);
  return {
    width,
    height,
    right: clamp(box.right, 0, innerWidth - width),
    bottom: clamp(box.bottom, 0, innerHeight - height),
  };
}

export function moved(box: Box, x: number, y: number): Pick<Box, "right" | "bottom"> {
  const { right, bottom } = fitted({ ...box, right: box.right - x, bottom: box.bottom - y });
  return { right, bottom };
}

export function resized(box: Box, edge: Edge, x: number, y: number): Box {
  let { right, bottom, width, height } = box;
  if (edge.includes("w")) width = clamp(width - x, MIN_WIDTH, innerWidth - right);
  if (edge.includes("n")) height = clamp(height - y, MIN_HEIGHT, innerHeight - bottom);
  if (edge.includes("e")) {
    width = clamp(width + x, MIN_WIDTH, width + right);
    right -= width - box.width;
  }
  if (edge.includes("s")) {
    height = clamp(height + y, MIN_HEIGHT, height + bottom);
    bottom -= height - box.height;
  }
  return { right, bottom, width, height };
}

export function inPixels(box: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(box).map(([side, length]) => [side, `${length}px`]));
}

/** Reports how far the pointer is from where it was pressed, until it is let go. */
export function drag(press: PointerEvent, onMove: (x: number, y: number) => void): void {
  if (press.button !== 0) return;
  const handle = press.currentTarget as HTMLElement;
  const ended = new AbortController();
  const { signal } = ended;
  let dragging = false;
  const follow = (event: PointerEvent) => {
    const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
    dragging ||= Math.hypot(x, y) > DRAG_THRESHOLD;
    if (dragging) onMove(x, y);
  };
  handle.setPointerCapture(press.pointerId);
  handle.addEventListener("pointermove", follow, { signal });
  handle.addEventListener("lostpointercapture", () => ended.abort(), { signal });
}

const ARROWS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function directionOf(event: KeyboardEvent): [x: number, y: number] {
  return ARROWS[event.key] ?? [0, 0];
}
