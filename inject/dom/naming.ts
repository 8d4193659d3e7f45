// What an element is called and what it holds. No secret leaves this file.

import {
  beginAriaCaches,
  endAriaCaches,
  getAriaChecked,
  getAriaDisabled,
  getAriaExpanded,
  getAriaLabelledByElements,
  getAriaPressed,
  getAriaRole,
  getAriaSelected,
  getElementAccessibleName,
} from "ivya/utils";
import { cut } from "../text";
import { isCodeEditor, linesInView, receiverOf } from "./code-editor";
import { LabelIndex } from "./label-index";
import { holdsSecret, REDACTED } from "./secrets";
import { is, isVisible } from "./tree";

/** What the library makes of `content: "+" / ""`, with which icon fonts hide from screen readers. */
const GLYPH_WITH_ALT_TEXT = /.?" \/ "/gu;
const EMPTY_ROLES = new Set(["generic", "none", "presentation", "document"]);
const INPUTS_WITHOUT_VALUE = new Set(["button", "submit", "reset", "image"]);
const TOGGLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);

let labelIndex: LabelIndex | null = null;

/** A lone surrogate reads as it does in the hub, so that a selector from there finds its text. */
export function tidy(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/\p{Cs}/gu, "\ufffd")
    .trim();
}

export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${cut(text, limit - 1)}…` : text;
}

export function quote(text: string, limit = 60): string {
  return `"${shorten(text, limit)}"`;
}

/** Speeds up work that names many elements and changes none. */
export function withNamesCached<T>(work: () => T): T {
  if (labelIndex) return work();
  labelIndex = new LabelIndex();
  beginAriaCaches();
  try {
    return work();
  } finally {
    endAriaCaches();
    labelIndex.end();
    labelIndex = null;
  }
}

export function isEditor(element: Element): element is HTMLElement {
  const editable = (each: Element | null) => (each as HTMLElement | null)?.isContentEditable;
  return Boolean(editable(element) && !editable(element.parentElement));
}

export function roleOf(element: Element): string | null {
  const role = getAriaRole(element);
  if (role && !EMPTY_ROLES.has(role)) return role;
  if (is(element, "summary")) return "button";
  return element.hasAttribute("contenteditable") && isEditor(element) ? "textbox" : null;
}

export function isToggle(element: Element): boolean {
  return TOGGLES.has(roleOf(element) ?? "");
}

export function labelsOf(element: Element): Element[] {
  labelIndex?.cover(element);
  return getAriaLabelledByElements(element) ?? [...((element as HTMLInputElement).labels ?? [])];
}

/** The accessible name, also of what is hidden or behind a modal dialog. */
export function nameOf(element: Element): string {
  labelIndex?.cover(element);
  let name = getElementAccessibleName(element, false) || getElementAccessibleName(element, true);
  // A name takes in the values of the fields inside the element or its label.
  for (const source of name ? [element, ...labelsOf(element)] : []) {
    for (const field of [source, ...source.querySelectorAll("input, textarea")]) {
      if (field === element || !holdsSecret(field) || !field.value) continue;
      name = name.replaceAll(tidy(field.value), REDACTED);
    }
  }
  return tidy(name.replace(GLYPH_WITH_ALT_TEXT, ""));
}

export function textOf(element: Element): string {
  if (holdsSecret(element)) return "";
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that shows is wanted
  const rendered = isVisible(element) ? (element as HTMLElement).innerText : undefined;
  return tidy(rendered ?? element.textContent ?? "");
}

export function fieldValue(element: Element): string | boolean | null {
  if (isCodeEditor(element)) return linesInView(element);
  if (isToggle(element)) return getAriaChecked(element) === true;
  if (holdsSecret(element)) return element.value ? REDACTED : (element.value ?? null);
  if (is(element, "input")) {
    if (element.type === "file") return Array.from(element.files ?? [], (f) => f.name).join(", ");
    return INPUTS_WITHOUT_VALUE.has(element.type) ? null : element.value;
  }
  if (is(element, "textarea") || is(element, "select")) return element.value;
  if (isEditor(element) || roleOf(element) === "combobox") return textOf(element);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
}

export function isDisabled(element: Element): boolean {
  return element.matches(":disabled") || getAriaDisabled(element);
}

export const STATES: Record<string, (element: Element) => boolean> = {
  checked: (element) => getAriaChecked(element) === true,
  disabled: isDisabled,
  expanded: (element) => getAriaExpanded(element) === true,
  pressed: (element) => getAriaPressed(element) === true,
  selected: getAriaSelected,
  invalid: (element) => element.matches('[aria-invalid="true"], input:user-invalid'),
  required: (element) => element.matches('[aria-required="true"], :required'),
  busy: (element) => element.ariaBusy === "true",
};

/** Frameworks make ids such as `:r1:`, `_r_1_` and `mui-12345` afresh on each load. */
export function stableId(element: Element): string | null {
  const id = element.getAttribute("id");
  return id && !/[:«]|_r_|^radix-|^headlessui-|\d{3}|^v-\d/i.test(id) ? id : null;
}

/** `div#menu` or `div.skeleton`. */
export function tagOf(element: Element): string {
  const id = stableId(element);
  const classes = [...element.classList].slice(0, 2).map((name) => `.${name}`);
  return shorten(element.localName + (id ? `#${id}` : classes.join("")), 50);
}

/** Its role where that says more than its tag. */
export function kindOf(element: Element): string {
  const role = roleOf(element);
  return role && role !== "paragraph" ? role : tagOf(element);
}

/** For a frame whose content the browser keeps from this page. */
export function whyUnread(frame: Element): string {
  const address = frame.getAttribute("src") ?? frame.getAttribute("data");
  const origin = URL.parse(address ?? "", frame.baseURI)?.origin;
  let why = "it is no page of this app";
  if (frame.matches("[sandbox]:not([sandbox~=allow-same-origin])")) why = "it is sandboxed";
  else if (origin !== location.origin && origin !== "null") why = "it is from another origin";
  return `${address ? `${shorten(address, 80)} ` : ""}was not read: ${why}`;
}

/** `button "Refresh"`, or `div.skeleton`. */
export function describe(element: Element): string {
  if (isCodeEditor(element)) {
    const name = nameOf(receiverOf(element));
    return name ? `code editor ${quote(name)}` : "code editor";
  }
  const isField = element.matches("input, select, textarea");
  const words = nameOf(element) || (isField ? "" : textOf(element));
  return words ? `${kindOf(element)} ${quote(words)}` : tagOf(element);
}
