import type { Agent } from "../api";
import { failure } from "../failure";
import type { AwaitElement, ElementSeen } from "../protocol.gen";
import { type Obstacle, patiently, whyMissed } from "./locate";
import { describe, shorten } from "./naming";
import { matchAll } from "./selectors";
import { stableFor } from "./stable-selector";
import { isVisible } from "./tree";

export function awaitElement(agent: Agent, given: AwaitElement): Promise<ElementSeen> {
  const { selector, state, nth, ms } = given;
  const [named] = matchAll(selector);
  const stable = named ? stableFor(selector, named) : null;
  const instead = (what: () => string) => () => failure("timeout", what());

  function attempt(isLast: boolean): ElementSeen | Obstacle {
    const all = matchAll(selector);
    const found = nth === null ? all : all.slice(nth, nth + 1);
    const visible = found.find(isVisible);
    if (state === "hidden") {
      if (visible) return instead(() => `${describe(visible)} is still visible`);
      // A page that is still loading has not shown anything yet.
      if (document.readyState !== "complete" && !isLast)
        return instead(() => "the page is loading");
      return {
        saw: `${shorten(selector, 100)} is ${found.length ? "hidden" : "not in the page"}`,
        stable,
      };
    }
    const [first] = found;
    if (!first) return instead(() => whyMissed(selector, all.length, nth));
    if (state === "visible" && !visible)
      return instead(() => `${describe(first)} is there, but hidden`);
    const count = all.length > 1 ? ` (${all.length} matched)` : "";
    return { saw: `${describe(visible ?? first)} is ${state}${count}`, stable };
  }

  return patiently(agent, attempt, ms);
}
