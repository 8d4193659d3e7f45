// A selector that finds the same element after a reload.
import { labelsOf, nameOf, roleOf, stableId, textOf } from "./naming";
import { REF } from "./refs";
import { linksOf, matchAll } from "./selectors";
import { hostOf } from "./tree";

const MAX_WORDS_LENGTH = 60;
const NAMING_ATTRIBUTES = ["data-testid", "data-test", "data-cy", "name"];

/** A time or a countdown is another on the next load. */
export function isLastingName(name: string): boolean {
  const ticks = /\d:\d\d|\(\d+\)|\d ?(s|secs?|seconds?)\b/.test(name);
  return name.length > 0 && name.length <= MAX_WORDS_LENGTH && !ticks;
}

export function selectorFor(element: Element): string {
  for (const selector of ownSelectors(element)) {
    const found = matchAll(selector);
    if (found.length === 1 && found[0] === element) return selector;
  }
  const host = hostOf(element.getRootNode());
  return host ? `${selectorFor(host)} >> ${pathTo(element)}` : pathTo(element);
}

/** Another selector for the element, if the given one has a ref and so will not last. */
export function stableFor(selector: string, element: Element): string | null {
  return linksOf(selector).some((link) => REF.test(link)) ? selectorFor(element) : null;
}

function* ownSelectors(element: Element): Generator<string> {
  yield* anchors(element);
  const [role, name] = [roleOf(element), nameOf(element)];
  if (isLastingName(name)) {
    if (labelsOf(element).length) yield `label=${JSON.stringify(name)}`;
    if (role) yield `role=${role}[name=${JSON.stringify(name)}]`;
  }
  const text = textOf(element);
  if (isLastingName(text)) yield `text=${JSON.stringify(text)}`;
  if (element.classList[0]) yield `${element.localName}.${CSS.escape(element.classList[0])}`;
}

function* anchors(element: Element): Generator<string> {
  const id = stableId(element);
  if (id) yield `#${CSS.escape(id)}`;
  for (const name of NAMING_ATTRIBUTES) {
    const value = element.getAttribute(name);
    if (value) yield `[${name}="${CSS.escape(value)}"]`;
  }
}

/** From the nearest ancestor that has a name of its own. */
function pathTo(element: Element): string {
  const root = element.getRootNode() as ParentNode;
  const anchor = [...anchors(element)].find((css) => root.querySelectorAll(css).length === 1);
  if (anchor) return anchor;
  const tag = CSS.escape(element.localName);
  if (element.matches("html, body")) return tag;
  const twins = [...(element.parentNode?.children ?? [])].filter((each) => each.matches(tag));
  const step = twins.length > 1 ? `${tag}:nth-of-type(${twins.indexOf(element) + 1})` : tag;
  return element.parentElement ? `${pathTo(element.parentElement)} > ${step}` : `${step}:not(* *)`;
}
