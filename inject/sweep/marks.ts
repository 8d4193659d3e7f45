// Describes what is visible on the page, in terms that two loads of it can be compared by.

import { holdsSecret } from "../dom/secrets";
import type { Mark } from "../protocol.gen";
import { cut } from "../text";
import { hash } from "./hash";
import { isOfTheApp, OUTERMOST, type Surroundings, surroundingsOf } from "./surroundings";

const MAX_MARKS = 10_000;
const MAX_TEXT_LENGTH = 200;
const MAX_CLASSES_LENGTH = 400;
const GRAPHICS = /^(svg|img|canvas|progress|video)$/;
const STATE_ATTRIBUTES = ["role", "aria-busy", "aria-invalid", "data-state", "data-status"];
const CHOSEN = "input:checked, option:checked, [aria-checked=true], [aria-pressed=true]";
const PAINTS = [
  ...["color", "background-color", "border-top-color", "fill", "filter"],
  ...["animation-name", "cursor", "font-style", "font-weight", "text-decoration-line"],
];
/** A bar that has a value is a figure. */
const BUSY = `progress:not([value]), [role=progressbar]:not([aria-valuenow]), [aria-busy=true],
  svg:has([repeatCount=indefinite])`;
const TRANSPARENT = /^(transparent|rgba\(.*,\s*0\))$/;

/** `see` is shown the element of each. */
export function visibleMarks(see?: (mark: Omit<Mark, "count">, element: Element) => void): Mark[] {
  const marks = new Map<string, Mark>();

  function add(mark: Omit<Mark, "count">, details?: () => Partial<Mark>): void {
    const key = keyOf(mark);
    const known = marks.get(key);
    if (known) known.count++;
    else if (marks.size < MAX_MARKS) marks.set(key, { ...mark, ...details?.(), count: 1 });
  }

  /** Whether there is any text in or below the element. */
  function visit(element: Element, above: number, outer: Surroundings): boolean {
    if (!isOfTheApp(element)) return false;
    const style = getComputedStyle(element);
    if (style.display === "none" || isFadedOut(element, style)) return false;
    const name = nameOf(element);
    const slot = hash(name, above);
    const around = surroundingsOf(element, style, { slot, above }, outer);
    let holdsText = false;
    for (const child of childrenOf(element)) holdsText = visit(child, slot, around) || holdsText;
    if (style.visibility !== "visible") return holdsText;
    const text = ownText(element);
    const is_shape = !text && !holdsText && isPainted(element, style) && !isARipple(element);
    if (text || holdsText || is_shape) {
      const { isSmallBox: _, ...where } = around;
      see?.({ slot, element: name, text, is_shape }, element);
      add({ slot, element: name, text, is_shape }, () => ({
        ...where,
        ...looksOf(element, style),
      }));
    }
    return holdsText || Boolean(text);
  }

  for (const child of document.body?.children ?? []) visit(child, 0, OUTERMOST);
  const text = document.body ? ownText(document.body) : "";
  if (text) add({ slot: 0, element: "body", text, is_shape: false });
  return [...marks.values()];
}

export function keyOf({ slot, text }: Pick<Mark, "slot" | "text">): string {
  return `${slot} ${text.replace(/\d+/g, "0")}`;
}

function looksOf(element: Element, style: CSSStyleDeclaration): Partial<Mark> {
  const paints = PAINTS.map((name) => style.getPropertyValue(name));
  // A class often gives a button its spinner in this way.
  const parts = element.matches("button, a") ? ["::before", "::after"] : [];
  const added = parts.map((part) => getComputedStyle(element, part).content);
  const isMoving = style.animationIterationCount.includes("infinite");
  return {
    paint: hash([...paints, ...added, !isMoving && style.opacity].join()),
    is_field: element.matches("input, textarea") || (element as HTMLElement).isContentEditable,
    is_busy: isMoving || element.matches(BUSY),
  };
}

function childrenOf(element: Element): Element[] {
  if (element instanceof HTMLDetailsElement && !element.open) {
    return [...element.querySelectorAll(":scope > summary")];
  }
  if (element instanceof HTMLIFrameElement)
    return [...(element.contentDocument?.body?.children ?? [])];
  return [...(element.shadowRoot?.children ?? []), ...element.children];
}

/** A message that is fading in has no opacity yet. */
function isFadedOut(element: Element, style: CSSStyleDeclaration): boolean {
  return style.opacity === "0" && element.getAnimations().length === 0;
}

/** Many libraries answer the pointer and the focus with one, whatever the control then does. */
function isARipple(element: Element): boolean {
  const isInAControl = element.parentElement?.closest("button, a, label, [role], [tabindex]");
  return Boolean(isInAControl) && element.matches("[class*=ripple i], .p-ink, .ant-wave");
}

function nameOf(element: Element): string {
  const classes = [...element.classList].map((name) => `.${name}`);
  const states = STATE_ATTRIBUTES.flatMap((name) => {
    const value = element.getAttribute(name);
    return value === null || value === "false" ? [] : [`[${name}=${value}]`];
  });
  if (element.matches(":disabled, [aria-disabled=true]")) states.push("[disabled]");
  if (Number((element as HTMLElement).style?.opacity || 1) < 1) states.push("[dimmed]");
  // Ids that a framework generates depend on what was rendered before.
  const id = /^[a-z][a-z_-]*$/i.test(element.getAttribute("id") ?? "") ? `#${element.id}` : "";
  const all = classes.join("");
  // Utility classes run to great lengths, and a state's own may come last.
  const short = all.length > MAX_CLASSES_LENGTH ? `.${hash(all).toString(36)}` : "";
  return [element.localName, id, all.slice(0, MAX_CLASSES_LENGTH), short, ...states].join("");
}

function ownText(element: Element): string {
  const nodes = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
  const text = fieldText(element) || nodes.map((node) => node.nodeValue).join("");
  return cut(text.replace(/\s+/g, " ").trim(), MAX_TEXT_LENGTH);
}

function fieldText(element: Element): string {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return "";
  const showsValue = !/checkbox|radio|file/.test(element.type) && !holdsSecret(element);
  return (showsValue && element.value) || element.placeholder;
}

function isPainted(element: Element, style: CSSStyleDeclaration): boolean {
  // Its size may be known only some time after it has loaded.
  if (element instanceof HTMLImageElement && element.src) return true;
  const { width, height } = element.getBoundingClientRect();
  if (!width || !height) return false;
  const borders = [style.borderTopWidth, style.borderLeftWidth];
  return (
    GRAPHICS.test(element.localName) ||
    element.matches("[role=progressbar], [aria-busy=true]") ||
    !TRANSPARENT.test(style.backgroundColor) ||
    style.backgroundImage !== "none" ||
    style.animationName !== "none" ||
    borders.every((border) => Number.parseFloat(border) > 0) ||
    ["::before", "::after"].some((part) => getComputedStyle(element, part).content !== "none")
  );
}

export function choices(): string[] {
  return [...document.querySelectorAll(CHOSEN)].map((element) =>
    element instanceof HTMLOptionElement ? `option ${element.index}` : element.localName,
  );
}
