// Fields that offer choices: selects, radio groups and their ARIA look-alikes.
import { failure } from "../../failure";
import { patiently } from "../locate";
import { describe, isDisabled, nameOf, quote, roleOf, tidy } from "../naming";
import { everyElement } from "../selectors";
import { is, isVisible } from "../tree";
import type { Action } from "./action";
import { announce } from "./editing";
import { radioGroup } from "./keyboard";
import { refusal } from "./reach";

const MAX_LISTED = 15;

/** Gives the labels that should now be selected. */
export function selectOptions(select: HTMLSelectElement, value: string): HTMLOptionElement[] {
  const options = [...select.options];
  const isList = select.multiple && !findChoice(options, value);
  const wanted = isList ? value.split(",").map(tidy).filter(Boolean) : [value];
  const chosen = wanted.map((each) => choice(select, options, each));
  select.focus();
  for (const option of options) option.selected = chosen.includes(option);
  announce(select, "input", "change");
  return chosen;
}

export function radioFor(field: Element, value: string): Element {
  const radios = is(field, "input")
    ? radioGroup(field)
    : everyElement(field).filter((each) => roleOf(each) === "radio" && !each.ariaHidden);
  return choice(field, radios, value);
}

/** Opens a list such as Radix's Select, and clicks the option. Gives that option's label. */
export async function pickFromList(action: Action, field: Element, value: string): Promise<string> {
  const opens = roleOf(field) !== "listbox";
  if (opens && field.ariaExpanded !== "true") await action.clickOn(field);
  await action.watch.rendered();
  const shown = () => {
    const list = field.ownerDocument.getElementById(field.getAttribute("aria-controls") ?? "");
    return everyElement(opens ? (list ?? document) : field, "[role=option]").filter(isVisible);
  };
  try {
    const option = await patiently<Element>(action.agent.natives, () => {
      return findChoice(shown(), value) ?? (() => noSuchChoice(field, shown(), value));
    });
    const label = labelOf(option);
    await action.clickOn(option);
    return label;
  } catch (error) {
    if (opens) await action.hands.press("Escape");
    throw error;
  }
}

export function labelOf(choice: Element): string {
  return is(choice, "option") ? choice.label : nameOf(choice);
}

function choice<Choice extends Element>(field: Element, choices: Choice[], value: string): Choice {
  const found = findChoice(choices, value);
  if (!found) throw noSuchChoice(field, choices, value);
  if (isDisabled(found)) throw refusal(found, "is disabled");
  return found;
}

function findChoice<Choice extends Element>(choices: Choice[], value: string): Choice | undefined {
  const valueIn = (each: Element) => each.getAttribute("value") ?? each.getAttribute("data-value");
  const folded = tidy(value).toLowerCase();
  return (
    choices.find((each) => valueIn(each) === value) ??
    choices.find((each) => labelOf(each) === value) ??
    choices.find((each) => [labelOf(each), valueIn(each)].some((w) => w?.toLowerCase() === folded))
  );
}

function noSuchChoice(field: Element, choices: Element[], value: string): Error {
  const listed = choices.slice(0, MAX_LISTED).map((each) => quote(labelOf(each), 40));
  if (choices.length > MAX_LISTED) listed.push(`${choices.length - MAX_LISTED} more`);
  const offer = listed.join(", ") || "none";
  return failure(
    "invalid_argument",
    `${describe(field)} has no option ${quote(value)}; it has ${offer}`,
  );
}
