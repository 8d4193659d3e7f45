// Finds an element again on another load, by its role and name where it has them.
import { nameOf, roleOf } from "../dom/naming";
import { matchAll } from "../dom/selectors";
import { isLastingName, selectorFor } from "../dom/stable-selector";
import { isVisible } from "../dom/tree";
import type { Locator } from "../protocol.gen";

export function locatorOf(element: Element): Locator {
  const [role, name] = [roleOf(element), nameOf(element)];
  if (role && isLastingName(name)) {
    const selector = `role=${role}[name=${JSON.stringify(name)}]`;
    const found = matchAll(selector);
    if (found.find(isVisible) === element) return { selector };
    if (found.includes(element)) return { selector, nth: found.indexOf(element) };
  }
  return { selector: selectorFor(element) };
}

/** For where there is no `nth`. */
export function selectorOf(element: Element): string {
  const { selector, nth } = locatorOf(element);
  return nth ? selectorFor(element) : selector;
}

/** The tags from the root down, which the controls of alike rows share. */
export function tagPathOf(element: Element): string {
  return element.parentElement ? `${tagPathOf(element.parentElement)}>${element.localName}` : "";
}
