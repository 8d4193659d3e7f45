// Whether a user can still get at everything that the page offers.
import { nameOf, shorten } from "../dom/naming";
import { everyElement } from "../dom/selectors";
import { isVisible, lineage } from "../dom/tree";
import type { Reach } from "../protocol.gen";
import { isOfTheApp } from "./surroundings";

const CONTROLS = "a[href], button, input, select, textarea, [role=button]";
const MAX_CONTROLS = 300;
const SLACK = 4;

export function reach(): Reach {
  const page = document.documentElement;
  const isCut = [page, document.body].some((each) => /hidden|clip/.test(overflowOf(each)));
  const controls = everyElement(document, CONTROLS).slice(0, MAX_CONTROLS);
  const offered = controls.filter((each) => isVisible(each) && lineage(each).every(isOfTheApp));
  return {
    scrolls_sideways: !isCut && page.scrollWidth > page.clientWidth + SLACK,
    out_of_reach: offered.filter(isPushedOut).map((each) => shorten(nameOf(each), 40)),
  };
}

const overflowOf = (element: Element) => getComputedStyle(element).overflowX;

/** Sideways, out of a box that cuts it off and cannot be scrolled. A text may end in "…". */
function isPushedOut(control: Element): boolean {
  const { left, right } = control.getBoundingClientRect();
  for (const box of lineage(control).slice(1)) {
    const overflow = overflowOf(box);
    if (/auto|scroll/.test(overflow)) return false;
    const edges = box.getBoundingClientRect();
    const isOutside = left >= edges.right - SLACK || right <= edges.left + SLACK;
    if (/hidden|clip/.test(overflow) && isOutside && edges.width > 0) return true;
    if (getComputedStyle(box).position === "fixed") return left >= innerWidth - SLACK;
  }
  return false;
}
