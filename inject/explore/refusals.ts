// The fields that the app has refused, what it says of them, and a value that may do.
import { fieldValue, shorten, textOf, tidy } from "../dom/naming";
import { everyElement } from "../dom/selectors";
import { isVisible, lineage } from "../dom/tree";
import type { Refusal } from "../protocol.gen";
import { FIELDS, fieldName, isText } from "./forms";
import { selectorOf } from "./locators";
import { valueAfter } from "./values";

const INVALID = "[aria-invalid=true], :user-invalid, .is-invalid, .ng-invalid.ng-dirty";
const COMPLAINTS = `[role=alert], [class*=error i], [class*=invalid i], [class*=danger i],
  [class*=text-red], [class*=destructive]`;
const MOST_LEVELS = 4;

export function refusals(): Refusal[] {
  const fields = everyElement(document, FIELDS).filter(isVisible);
  // A library that marks the invalid ones may show every field's help as an alert.
  const marked = fields.filter((each) => each.matches("[aria-invalid=true]"));
  return [...marked, ...fields.filter((each) => !marked.includes(each))].flatMap((field) => {
    const said = complaintAbout(field);
    if (!said && !field.matches(INVALID)) return [];
    const message = shorten(said || Reflect.get(field, "validationMessage") || "", 120);
    const old = String(fieldValue(field) ?? "");
    const value = isText(field) ? valueAfter(message, old) : undefined;
    const better = value && value !== old ? { selector: selectorOf(field), value } : null;
    return [{ name: fieldName(field), message, better }];
  });
}

/** In the element that it names, or in the box that holds this field and no other. */
function complaintAbout(field: Element): string {
  const named = ["aria-errormessage", "aria-describedby"]
    .flatMap((name) => (field.matches(INVALID) && field.getAttribute(name)?.split(" ")) || [])
    .flatMap((id) => document.getElementById(id) ?? []);
  const box = lineage(field)
    .slice(1, MOST_LEVELS + 1)
    .findLast((each) => each.querySelectorAll(FIELDS).length === 1 && !each.matches("body"));
  const near = [...(box?.querySelectorAll(COMPLAINTS) ?? []), field.nextElementSibling].filter(
    (each) => each?.matches(COMPLAINTS) && !each.matches("label, button") && !each.contains(field),
  );
  const shown = [...named, ...near].filter((each) => each !== null).filter(isVisible);
  const texts = shown.map((each) => tidy(textOf(each))).filter((each) => /\p{L}/u.test(each));
  return [...new Set(texts)].join(" ");
}
