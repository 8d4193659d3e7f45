// Sets each kind of field as a user would, and reads it back.
import { failure } from "../../failure";
import type { PerformFill } from "../../protocol.gen";
import type { Obstacle } from "../locate";
import { describe, fieldValue, isEditor, isPassword, isToggle, quote, roleOf } from "../naming";
import { everyElement } from "../selectors";
import { focusedElement, is, isVisible, lineage } from "../tree";
import { type Action, named } from "./action";
import { labelOf, pickFromList, radioFor, selectOptions } from "./choices";
import { edit, isTextField, selectContents, setValue } from "./editing";
import { reach, refusal, whyDisabled } from "./reach";

const FORMATS: Record<string, string> = {
  date: "2026-01-31",
  time: "13:45",
  "datetime-local": "2026-01-31T13:45",
  month: "2026-01",
  week: "2026-W05",
  color: "#ff8800",
  range: "42",
  number: "42",
};
const LIST_ROLES = ["combobox", "listbox"];
const FLAGS: Record<string, boolean> = {
  ...{ true: true, on: true, yes: true, checked: true, 1: true },
  ...{ false: false, off: false, no: false, unchecked: false, 0: false },
};

/** After the render: what the field holds, if that is not what it was given. */
type ReadBack = () => string | null;

export async function fill(action: Action, given: PerformFill): Promise<void> {
  const filled: string[] = [];
  let last: Element | undefined;
  for (const { selector, value } of given.fields) {
    try {
      const match = await action.find(selector, given.nth, usableField);
      const name = describe(match.element);
      const said = named(match);
      action.did = `filled ${[...filled, said].join(", ")}`;
      const readBack = await setField(action, match.element, value);
      await action.watch.rendered();
      const instead = match.element.isConnected ? readBack() : null;
      if (instead !== null) action.notes.push(`the value did not take: ${name} ${instead}`);
      filled.push(said);
      last = match.element;
    } catch (error) {
      if (filled.length) (error as Error).message += ` (already filled: ${filled.join(", ")})`;
      throw error;
    }
  }
  if (given.submit && last) await submit(action, last);
}

function isField(element: Element): boolean {
  const role = roleOf(element) ?? "";
  const isNative = element.matches("input, select, textarea") && role !== "button";
  return (
    isNative ||
    isEditor(element) ||
    isToggle(element) ||
    [...LIST_ROLES, "radiogroup"].includes(role)
  );
}

/** A label stands for its field, and so does a wrapper around only one. */
function fieldFor(element: Element): Element | undefined {
  if (isField(element)) return element;
  const control = element.closest("label")?.control ?? lineage(element).find(isEditor);
  if (control) return control;
  const inside = everyElement(element).filter((each) => isField(each) && isVisible(each));
  if (inside.length && inside.every((each) => roleOf(each) === "radio")) return element;
  return inside.length === 1 ? inside[0] : undefined;
}

function usableField(found: Element): { element: Element } | Obstacle {
  const element = fieldFor(found);
  if (!element || element.matches("input[type=file]")) {
    const why = element
      ? "takes files, by z1_interact's upload"
      : "is not a field that can be filled";
    throw failure("invalid_argument", `${describe(found)} ${why}`);
  }
  if (element.matches("input[readonly], textarea[readonly], [aria-readonly=true]")) {
    return () => refusal(element, "is read-only");
  }
  const reached = whyDisabled(element) ?? reach(element);
  return typeof reached === "function" ? reached : { element };
}

async function setField(action: Action, field: Element, value: string): Promise<ReadBack> {
  const holds = (isRight: (now: string) => boolean) => () => {
    const now = isPassword(field) ? field.value : String(fieldValue(field));
    if (isRight(now)) return null;
    return isPassword(field) ? "holds something else" : `holds ${quote(now)}`;
  };
  if (is(field, "select")) {
    const chosen = selectOptions(field, value);
    const labels = () => [...field.selectedOptions].map(labelOf).join(", ");
    return () => (chosen.every((option) => option.selected) ? null : `holds ${quote(labels())}`);
  }
  if (is(field, "input") && field.type in FORMATS) checkFormat(field, value);
  if (isTextField(field) || isEditor(field)) {
    await typeInto(action, field, value);
    // Fields and editors each have their own way with line breaks.
    return holds((now) => now.replace(/\s/g, "") === value.replace(/\s/g, ""));
  }
  if (is(field, "input") && !isToggle(field)) {
    field.focus();
    setValue(field, value);
    return holds((now) => now.toLowerCase() === value.toLowerCase().replace(" ", "t"));
  }
  if (!LIST_ROLES.includes(roleOf(field) ?? "")) return toggle(action, field, value);
  const label = await pickFromList(action, field, value);
  return holds((now) => roleOf(field) === "listbox" || now.includes(label) || label.includes(now));
}

/** Tried on a spare input, so that a value in the wrong format does not empty the real one. */
function checkFormat(field: HTMLInputElement, value: string): void {
  const spare = document.createElement("input");
  spare.type = field.type === "range" ? "number" : field.type;
  spare.value = value;
  if (field.type === "color" ? /^#[\da-f]{6}$/i.test(value) : spare.value || !value) return;
  const example = `a value such as ${FORMATS[field.type]}`;
  throw failure("invalid_argument", `${describe(field)} takes ${example}, not ${quote(value)}`);
}

async function typeInto(action: Action, field: HTMLElement, text: string): Promise<void> {
  field.focus();
  // An editor puts its own selection back on focus, and learns of a new one by an event.
  if (isEditor(field)) await action.watch.rendered();
  if (!lineage(focusedElement()).includes(field)) throw refusal(field, "does not keep the focus");
  selectContents(field);
  if (isEditor(field)) field.ownerDocument.dispatchEvent(new Event("selectionchange"));
  if (text) edit(field, "insertText", text);
  else edit(field, "deleteContentBackward");
}

async function toggle(action: Action, field: Element, value: string): Promise<ReadBack> {
  const isRadio = roleOf(field) === "radio";
  const flag = FLAGS[value.trim().toLowerCase()];
  const namesAChoice = !isToggle(field) || (isRadio && !/^(true|false)$/i.test(value));
  if (!namesAChoice && flag === undefined) {
    throw failure(
      "invalid_argument",
      `${describe(field)} takes true or false, not ${quote(value)}`,
    );
  }
  const target = namesAChoice
    ? radioFor(field.closest("[role=radiogroup]") ?? field, value)
    : field;
  const wanted = namesAChoice || flag;
  if (fieldValue(target) !== wanted) {
    if (isRadio && !wanted)
      throw refusal(field, "is cleared only by choosing another in its group");
    await action.clickOn(target);
  }
  return () => (fieldValue(target) === wanted ? null : `is ${wanted ? "not" : "still"} checked`);
}

/** By the form's own button, so that its click handler and its disabled state count. */
async function submit(action: Action, field: Element): Promise<void> {
  const form = (field as HTMLInputElement).form ?? field.closest("form");
  const button = [...(form?.elements ?? [])].find((each) => Reflect.get(each, "type") === "submit");
  const did = action.did;
  action.did += form ? ", and submitted" : ", and pressed Enter";
  try {
    if (button && isVisible(button)) await action.clickOn(button);
    else if (form) form.requestSubmit();
    else await action.hands.press("Enter");
  } catch (error) {
    (error as Error).message = `${did}, but could not submit: ${(error as Error).message}`;
    throw error;
  }
}
