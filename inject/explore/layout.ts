// The parts of a page that other pages have too, so that their controls are tried only once.
import { isVisible, lineage } from "../dom/tree";
import { hash } from "../sweep/hash";
import { isRow, LAYOUT } from "../sweep/surroundings";
import * as forms from "./forms";

const MARGIN = 16;
export const TEXTS_OF_A_RECORD = 3;
const NOTICES = "[role=alert], [role=status], [role=region], [aria-live]";

/**
 * A narrow column or a low bar around the navigation is part of it, whatever its tag. One without
 * links may be a page's own, so its controls count only where their code tells them apart.
 */
export function isInLayout(element: Element, isItsCodeKnown: boolean): boolean {
  const isABar = (box: Element) =>
    (box.clientWidth < innerWidth * 0.3 || box.clientHeight < innerHeight * 0.15) &&
    (Boolean(box.querySelector("nav a[href]")) || (isItsCodeKnown && isASidebar(box))) &&
    !box.querySelector(`form :is(${forms.FIELDS})`) &&
    lineage(box).some(hasAVisibleSibling); // Or it is all of a short page.
  const isShared = (box: Element) => box.matches(LAYOUT) || isABar(box) || isANotice(box);
  return !element.closest("main") && lineage(element).some(isShared);
}

/** It reaches from the window's top left corner to its bottom, whatever the page beside it has. */
function isASidebar(box: Element): boolean {
  const { top, left, bottom } = box.getBoundingClientRect();
  return Math.max(Math.abs(top), Math.abs(left), Math.abs(bottom - innerHeight)) <= MARGIN;
}

/**
 * A header of plain elements has the same links and words on every page, and the list above a
 * section's tabs has the same records. Counts may differ.
 */
export function blockReader(): (element: Element) => number {
  const known = new Map<Element, number>();

  function blockOf(box: Element): number {
    const block = known.get(box) ?? read(box);
    known.set(box, block);
    return block;
  }

  function read(box: Element): number {
    const links = [...box.querySelectorAll("a[href]")].map((each) => each.getAttribute("href"));
    if (new Set(links).size < 2 && !listsRecords(box))
      return box.parentElement ? blockOf(box.parentElement) : 0;
    const isAPart = lineage(box).some(hasAVisibleSibling);
    return isAPart ? hash(links.join() + box.textContent?.replace(/\d+/g, "")) : 0;
  }

  return blockOf;
}

function listsRecords(box: Element): boolean {
  const isARecord = (each: Element) =>
    isRow(each) && !each.querySelector(forms.FIELDS) && textsIn(each) >= TEXTS_OF_A_RECORD;
  const lists = [...box.querySelectorAll(":has(> :nth-child(2))"), box];
  return lists.some((list) => [...list.children].filter(isARecord).length > 1);
}

/** Beside the labels of its buttons, which unlike pages may share. */
function textsIn(row: Element): number {
  const leaves = [...row.querySelectorAll(":not(:has(*), button, button *)")];
  return leaves.filter((each) => each.textContent?.trim()).length;
}

/** A toast or a cookie notice floats over every page. */
function isANotice(box: Element): boolean {
  const isSmall = box.clientWidth * box.clientHeight < (innerWidth * innerHeight) / 3;
  return (
    isSmall &&
    getComputedStyle(box).position === "fixed" &&
    Boolean(box.closest(NOTICES) ?? box.querySelector(NOTICES))
  );
}

function hasAVisibleSibling(element: Element): boolean {
  const siblings = [...(element.parentElement?.children ?? [])];
  return siblings.some((each) => each !== element && each.clientHeight > 0 && isVisible(each));
}
