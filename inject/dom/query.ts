import type { Agent, Commands } from "../api";
import { containers } from "../frameworks";
import type { ElementRecord } from "../protocol.gen";
import { patiently, pick } from "./locate";
import { fieldValue, shorten, textOf, whyUnread } from "./naming";
import { holdsSecret, REDACTED } from "./secrets";
import { matchAll } from "./selectors";
import { isUnread, isVisible } from "./tree";

const MAX_ELEMENTS = 20;
const MAX_ATTRIBUTES = 30;

type Query = Commands["dom"]["z1_query"];

export async function query(agent: Agent, given: Query["arguments"]): Promise<Query["answer"]> {
  const { selector, nth, all, styles } = given;
  // A question about the present gets no wait.
  const { element, count } = await patiently(agent, () => pick(selector, nth), 0);
  const elements = all
    ? matchAll(selector)
        .slice(nth ?? 0)
        .slice(0, MAX_ELEMENTS)
    : [element];
  const records = elements.map((each) => recordOf(each, styles, all ? 200 : 1000));
  const components = containers(agent).length ? await agent.load("components") : null;
  const owners = await Promise.all(elements.map((each) => components?.describe(each)));
  return { count, elements: records.map((record, at) => ({ ...record, ...owners[at] })) };
}

function recordOf(element: Element, styles: string[], textLimit: number): ElementRecord {
  const { x, y, width, height } = element.getBoundingClientRect();
  const computed = getComputedStyle(element);
  const value = fieldValue(element);
  // React copies a field's value into its attribute.
  const attributes = [...element.attributes].slice(0, MAX_ATTRIBUTES).map(({ name, value }) => {
    return [
      name,
      /^(value|content)$/.test(name) && value && holdsSecret(element)
        ? REDACTED
        : shorten(value, 200),
    ];
  });
  return {
    tag: element.localName,
    text: shorten(textOf(element), textLimit),
    unread: isUnread(element) ? whyUnread(element) : null,
    value: typeof value === "string" ? shorten(value, textLimit) : value,
    visible: isVisible(element),
    rect: {
      x: Math.round(x),
      y: Math.round(y),
      width: Math.round(width),
      height: Math.round(height),
    },
    attributes: Object.fromEntries(attributes),
    styles: Object.fromEntries(
      styles.map((name) => [dashed(name), computed.getPropertyValue(dashed(name))]),
    ),
    component: null,
    source: null,
  };
}

function dashed(name: string): string {
  return name.startsWith("--") ? name : name.replace(/[A-Z]/g, (c) => `-${c.toLowerCase()}`);
}
