// The fields that belong to a button, and what to put into them.
import {
  fieldValue,
  isDisabled,
  isEditor,
  isToggle,
  nameOf,
  roleOf,
  shorten,
  textOf,
} from "../dom/naming";
import { everyElement } from "../dom/selectors";
import { selectorFor } from "../dom/stable-selector";
import { is, isAtHand, lineage } from "../dom/tree";
import type { Control, FieldValue } from "../protocol.gen";
import { locatorOf, selectorOf } from "./locators";
import { isADay, listsIn, pickersIn } from "./pop-up-fields";
import { opensACalendar, sampleFileFor, type TextField, valueFor } from "./values";

const NOT_FIELDS = "[type=submit], [type=button], [type=reset], [type=image], [type=hidden]";
export const FIELDS = `input:not(${NOT_FIELDS}), textarea, select, [contenteditable],
  [role=combobox], [role=checkbox]`;
const SENDS_NO_FIELD = `[role=tab], [role=combobox], [role=switch], [role=checkbox], [role=radio],
  [aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], [aria-pressed],
  [type=radio], [type=checkbox], [hx-get]:not([hx-include], [hx-include] *),
  :is([hx-post], [hx-put], [hx-patch], [hx-delete]):not(form *, [hx-include], [hx-include] *, [hx-vals*="js:"])`;
const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
export const WHOLE = `form, ${DIALOGS}`;
const ADDS = /^(\+|(add|new|create)\b)/i;
const SAVES = /^(save|submit|publish|speichern|enregistrer|guardar|salvar)\b/i;
const MOST_LEVELS = 3; // From a button up to the box that has its fields, where there is no <form>.
const MOST_BUTTONS = 3;
const MOST_CHECKBOXES = 3; // More are a list to choose from, and not terms to accept.

export function isSearch(field: Element): boolean {
  const marks = `[type=search], [role=searchbox], [inputmode=search], [enterkeyhint=search],
    input[placeholder^=search i]:not(form *, [role=combobox])`;
  return field.matches(marks) || Boolean(field.closest("search, [role=search]"));
}

/** One that waits for Enter may just as well add what it holds. */
export function asksWhileTyping(field: Element): boolean {
  const trigger = (field.matches("[hx-get]") && field.getAttribute("hx-trigger")) || "";
  return /\b(input|keyup|search)\b(?!\[)/.test(trigger);
}

export function isText(field: Element): field is TextField {
  const others = "[type=checkbox], [type=radio], [type=file], [role=combobox]";
  return field.matches(`input:not(${others}), textarea`) || isEditor(field);
}

export function fieldsIn(box: Element): Element[] {
  const isUsable = (field: Element) =>
    (isAtHand(field) || field.matches("[type=file]")) &&
    !isDisabled(field) &&
    !field.matches("[readonly]:not([role=combobox]), [aria-hidden=true], [contenteditable=false]");
  return everyElement(box, FIELDS).filter(isUsable);
}

/** A form's picture is often uploaded as soon as it is chosen, and htmx may ask for suggestions. */
export function maySendItself(field: Element): boolean {
  return field.matches("[type=file]:not(:required), [hx-get]");
}

/** Where a form has no button, its first text field stands for all of them. */
export function isFurtherText(field: Element): boolean {
  const form = isText(field) && !maySendItself(field) && field.closest("form");
  const texts = form ? textsIn(form) : [];
  return texts.indexOf(field) > 0;
}

/** The form, or the dialog or small box that stands for one. */
export function formOf(button: Element): Element | undefined {
  const { form, type } = button as HTMLButtonElement;
  if (form && /submit|image/.test(type)) return form;
  if (form && hasASubmitButton(form)) return;
  if (!button.matches("button, input, [role=button]") || button.matches(SENDS_NO_FIELD)) return;
  if (helpsOneField(button) || isADay(button)) return;
  // A search has one button. Those around it sort, filter, add or open menus.
  const mostOfASearch = ADDS.test(nameOf(button)) ? 0 : 1;
  const isSmall = (box: Element) =>
    !box.matches("body, html") &&
    box.querySelectorAll("button").length <=
      (fieldsIn(box).every(isSearch) ? mostOfASearch : MOST_BUTTONS);
  const near = lineage(button).slice(1, MOST_LEVELS + 1);
  const dialog = button.closest(DIALOGS);
  const isLast = [...(dialog?.querySelectorAll("button") ?? [])]
    .slice(-MOST_BUTTONS)
    .includes(button as HTMLButtonElement);
  // A dialog's other buttons are its tabs, its rows or its toolbar.
  const isAForm = dialog && textsIn(dialog).length > 0;
  const boxes = [
    form,
    ...near.filter((box) => isSmall(box) && fieldsIn(box).some((each) => maySend(button, each))),
    isAForm && (isLast || !button.matches("button")) ? dialog : null,
  ];
  const box = boxes.find((each) => each && fieldsIn(each).some(isText));
  return box ?? boxOfTheFormAbove(button) ?? editorSavedBy(button);
}

/** An editor's page may have no <form>, and its button in the heading. */
function editorSavedBy(button: Element): Element | undefined {
  if (!SAVES.test(nameOf(button)) || button.closest(`${WHOLE}, table, li, nav`)) return;
  const texts = (box: Element) => textsIn(box).filter((each) => !each.closest(WHOLE));
  const box = lineage(button).find((each) => texts(each).length > 0);
  return box && texts(box).length === textsIn(box).length ? box : undefined;
}

/** An icon that steps a number, clears a field or shows a password. */
function helpsOneField(button: Element): boolean {
  const form = button.closest("form");
  if (!form || textOf(button) || is(button, "input")) return false;
  if (button === [...form.querySelectorAll("button")].at(-1)) return false;
  const box = lineage(button).find((each) => each.querySelector(FIELDS)) ?? form;
  return textsIn(box).length === 1 && textsIn(form).length > 1;
}

/** A card or a drawer has its buttons in a footer, outside a form that has none. */
function boxOfTheFormAbove(button: Element): Element | undefined {
  if (!button.matches("button") || button.closest("form, table, nav")) return;
  const box = lineage(button).find((each) => each.querySelector("form"));
  const [form, other] = box?.querySelectorAll("form") ?? [];
  if (!box || !form || other || hasASubmitButton(form) || textsIn(form).length < 2) return;
  if (fieldsIn(box).length > fieldsIn(form).length) return;
  const below = [...box.querySelectorAll("button")].filter((each) => follows(form, each));
  const isNear = fieldsIn(form).some((each) => maySend(button, each));
  return isNear && below.includes(button as HTMLButtonElement) && below.length <= MOST_BUTTONS
    ? box
    : undefined;
}

function textsIn(box: Element): Element[] {
  return fieldsIn(box).filter((each) => isText(each) && !isSearch(each));
}

function follows(one: Element, other: Element): boolean {
  return one.compareDocumentPosition(other) === Node.DOCUMENT_POSITION_FOLLOWING;
}

/** A form may have its button below it. A list may lie between a field and its own "More". */
function maySend(button: Element, field: Element): boolean {
  const form = field.closest("form");
  if (form && !form.contains(button) && (hasASubmitButton(form) || !follows(field, button)))
    return false;
  const [one, other] = [field.getBoundingClientRect(), button.getBoundingClientRect()];
  return Math.max(other.top - one.bottom, one.top - other.bottom) < innerHeight / 3;
}

function hasASubmitButton(form: HTMLFormElement): boolean {
  return [...form.elements].some((each) => Reflect.get(each, "type") === "submit");
}

export function filling(form: Element): Partial<Control> {
  const fields = fieldsIn(form);
  const texts = fields.filter(isText);
  const toggles = fields.filter((each) => isToggle(each) && !each.matches("[type=radio]"));
  const isFilled = texts.every((each) => fieldValue(each));

  function wanted(field: Element, place: number): string | undefined {
    // A form that edits a record may not send until something has changed.
    if (isText(field)) {
      const isDue = !fieldValue(field) || (isFilled && field === texts[0]);
      return isDue ? valueFor(field, place) : undefined;
    }
    // A filter has only choices, and one of them must differ.
    if (is(field, "select")) {
      const isDue =
        !field.value || (!texts.length && field === fields.find((e) => is(e, "select")));
      return isDue ? otherOptions(field)[0] : undefined;
    }
    if (is(field, "input") && field.type === "radio") {
      const group = fields.filter((each) => Reflect.get(each, "name") === field.name);
      return group[0] === field && !group.some(fieldValue) ? "true" : undefined;
    }
    const isDue = field.matches(":required") || toggles.length <= MOST_CHECKBOXES;
    return toggles.includes(field) && isDue && !fieldValue(field) ? "true" : undefined;
  }

  // A calendar stays open, over other fields, until the next one takes the focus.
  const dates = fields.some(isSearch) ? [] : fields.filter(opensACalendar);
  const values = [...new Set([...dates, ...fields])].flatMap((field): FieldValue[] => {
    const value = wanted(field, fields.indexOf(field));
    return value ? [{ selector: selectorOf(field), value }] : [];
  });
  const isOptional = (field: Element) =>
    field !== texts[0] && !field.matches(":required, [aria-required=true]");
  const isDue = (file: Element) => file.matches(":required") || !texts.length;
  const files = fields.filter((each) => each.matches("[type=file]") && isDue(each));
  return {
    values,
    optional: fields.filter((e, place) => isOptional(e) && wanted(e, place)).map(selectorOf),
    lists: listsIn(form).map(locatorOf),
    pickers: pickersIn(form).map(locatorOf),
    files: files.map(fileFor),
  };
}

export function fileFor(field: Element): FieldValue {
  return { selector: selectorFor(field), value: sampleFileFor(field) };
}

export function otherOptions(select: HTMLSelectElement): string[] {
  const options = [...select.options].filter((e) => e.value && !e.disabled && !e.selected);
  return options.slice(0, 2).map((option) => option.value);
}

export function fieldName(field: Element): string {
  const role = field.matches("[type=file]") ? "file" : roleOf(field);
  const kind = isEditor(field) ? "textbox" : role || field.localName;
  const name = nameOf(field) || field.getAttribute("name") || kind;
  return shorten(name.replace(/[\s*:]+$/, ""), 40);
}
