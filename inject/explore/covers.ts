// What lies over the whole page: a modal dialog, or a plain layer such as a cookie notice's.
import { isAtHand, lineage } from "../dom/tree";
import { isOfTheApp, OVERLAYS } from "../sweep/surroundings";

const MODALS = "dialog:modal, [aria-modal=true]";
const DIALOGS = "dialog, [role$=dialog], [class*=modal i]";
const OUT_OF_USE = "[inert], [aria-hidden=true]";
const CORNERS = [0.05, 0.95].flatMap((x) => [0.05, 0.95].map((y) => [x, y] as const));

type Test = (element: Element) => boolean;

/** Gives a test of whether an element is out of reach behind one. */
export function coverTest(): Test {
  const modals = [...document.querySelectorAll(MODALS)].filter(isAtHand);
  const layer = modals.length ? undefined : plainLayer();
  return (element) => {
    if (element.closest(OUT_OF_USE)) return true;
    // A menu or a list that a dialog opens lies beside it.
    if (element.closest("[role=menu], [role=listbox]")) return false;
    if (modals.length) return !modals.some((modal) => modal.contains(element));
    return layer !== undefined && !layer.contains(element) && !isAbove(element, layer);
  };
}

/** Gives a test of whether an element is in one. A plain layer is one if it hides a control. */
export function dialogTest(controls: Element[], isCovered: Test): Test {
  const isPlain = plainLayer() && controls.some((e) => !e.closest(OUT_OF_USE) && isCovered(e));
  return (element) => Boolean(element.closest(DIALOGS) || (isPlain && !isCovered(element)));
}

/** An app's own frame may be fixed too, but nothing lies behind that. */
function plainLayer(): Element | undefined {
  const hits = CORNERS.map(([x, y]) => document.elementFromPoint(x * innerWidth, y * innerHeight));
  const layers = hits.map((hit) => hit && lineage(hit).find(isFixed));
  const layer = layers.find((one) => one && layers.filter((other) => other === one).length > 1);
  const { width, height } = layer?.getBoundingClientRect() ?? { width: 0, height: 0 };
  const isWhole = width >= innerWidth * 0.9 && height >= innerHeight * 0.9;
  return layer && isWhole && isOfTheApp(layer) ? layer : undefined;
}

/** A backdrop often lies beside the box that it is for. */
function isAbove(element: Element, layer: Element): boolean {
  const floats = (each: Element) =>
    each.matches(OVERLAYS) || /fixed|absolute/.test(getComputedStyle(each).position);
  const box = lineage(element).findLast((each) => floats(each) && !each.contains(layer));
  if (box) return !layer.contains(hitOn(box));
  const sibling = lineage(element).find((each) => each.parentElement === layer.parentElement);
  return Boolean(sibling?.contains(hitOn(sibling)) && isFixed(sibling.parentElement));
}

/** What a click on its middle would reach. */
export function hitOn(box: Element): Element | null {
  const { left, top, width, height } = box.getBoundingClientRect();
  return document.elementFromPoint(left + width / 2, top + Math.min(height, innerHeight) / 2);
}

/** The page itself is fixed only to keep it from scrolling behind a dialog. */
export function isFixed(element: Element | null): boolean {
  if (!element || element.matches("html, body")) return false;
  return getComputedStyle(element).position === "fixed";
}
