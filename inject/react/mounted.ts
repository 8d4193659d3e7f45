// The fibers that are on the page now. They are walked when a command asks, never on a commit.
import type { Agent } from "../api";
import { eachBelow, type Fiber } from "./fiber";
import type { Renderer } from "./hook";

export interface Mounted {
  fiber: Fiber;
  renderer: Renderer | undefined;
}

export function mountedFibers({ react }: Agent): Mounted[] {
  const mounted: Mounted[] = [];
  for (const [root, id] of react.roots) {
    const renderer = react.renderers.get(id);
    eachBelow(root.current, (fiber) => mounted.push({ fiber, renderer }));
  }
  return mounted;
}

/** A development server's own overlay may bring a production React, so one root is enough. */
export function isDevelopment({ react }: Agent): boolean {
  return [...react.roots.values()].some((id) => react.renderers.get(id)?.bundleType);
}
