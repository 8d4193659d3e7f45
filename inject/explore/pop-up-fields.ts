// The fields of a form that are filled by a click in what they open: a list, or a calendar.
import { fieldValue, isDisabled, textOf } from "../dom/naming";
import { everyElement } from "../dom/selectors";
import { isVisible, lineage } from "../dom/tree";
import { hitOn } from "./covers";

/** Naive UI gives its select no role. A field that opens a dialog takes a date. */
const LISTS = `:is([role=combobox], [aria-haspopup=listbox], .n-base-selection):not(select,
  [aria-haspopup=dialog]:not(button), [aria-haspopup=grid])`;
const LEVELS_OF_A_LIST = 5;

export function listsIn(form: Element): Element[] {
  const usable = everyElement(form, LISTS).filter((each) => !isDisabled(each));
  const boxes = [...new Set(usable.flatMap((each) => openerOf(each) ?? []))];
  return boxes.filter((box) => !boxes.some((other) => other !== box && other.contains(box)));
}

export function pickersIn(form: Element): Element[] {
  const all = everyElement(form, "input:is([readonly], [role=combobox])");
  return all.filter((each) => isVisible(each) && !each.matches(LISTS) && !fieldValue(each));
}

export function isADay(element: Element): boolean {
  const month = element.closest("td, [role=gridcell]")?.closest("table, [role=grid]");
  if (!month || !/^\d\d?$/.test(textOf(element))) return false;
  return /26\s+27\s+28/.test(textOf(month));
}

/** A list's own field may be hidden, or lie under its placeholder. The box around both opens it. */
function openerOf(list: Element): Element | undefined {
  if (!list.getBoundingClientRect().height) return;
  const hit = hitOn(list);
  const near = lineage(list).slice(0, LEVELS_OF_A_LIST).filter(isVisible);
  const box = near.find((each) => each.contains(hit) && !each.matches("form"));
  return box ?? (isVisible(list) ? list : undefined);
}
