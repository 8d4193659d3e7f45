// Where the faulty parts of a page are: on the screen, and in the app's code.
import type { Agent } from "../api";
import { selectorFor } from "../dom/stable-selector";
import { mountedAdapters } from "../frameworks";
import type { FaultyParts, LocateParts, Part, Region, Writer, Writers } from "../protocol.gen";
import { mapStack } from "../sources/frames";
import { placeText } from "../sources/script";
import { parseStack } from "../sources/stack";
import { keyOf, visibleMarks } from "./marks";

export async function locateParts(agent: Agent, asked: LocateParts): Promise<FaultyParts> {
  const elements = new Map<string, Element>();
  if (asked.marks.length) {
    visibleMarks(
      (mark, element) => elements.has(keyOf(mark)) || elements.set(keyOf(mark), element),
    );
  }
  const shown = asked.marks.flatMap((mark) => elements.get(keyOf(mark)) ?? []);
  const parts: Part[] = shown.map((each) => ({ box: boxOf(each), selector: selectorFor(each) }));
  if (asked.names_code && shown[0] && parts[0]) {
    Object.assign(parts[0], await authorsOf(agent, shown[0], shown[0]));
    parts[0].boundary = await boundaryOf(agent, shown[0]);
  }
  const pressed = agent.lane?.lastPressed;
  const adapters = asked.names_code ? await mountedAdapters(agent) : [];
  return {
    parts,
    control: pressed ? boxOf(pressed) : null,
    forgets_at: await forgetter(agent),
    is_router_waiting: adapters.some((each) => each.isRouterWaiting?.()),
  };
}

/** React 18 knows no lines unless the compiler has written them in. Then it is who renders `box`. */
export async function authorsOf(
  agent: Agent,
  element: Element,
  box = contextOf(element),
): Promise<Writers> {
  const writers = await writersOf(agent, element);
  const adapters = writers.length ? [] : await mountedAdapters(agent);
  const around = await Promise.all(adapters.map((each) => each.describe(box)));
  return { writers, component: around.find((each) => each?.component)?.component };
}

/** A component that renders nothing but this element, as a shared button does, is only passed. */
async function writersOf(agent: Agent, element: Element): Promise<Writer[]> {
  for (const adapter of await mountedAdapters(agent)) {
    const writers = await adapter.writers(element);
    if (!writers.length) continue;
    const around = await adapter.writers(contextOf(element));
    const last = writers.findIndex((own) => around.some((e) => e.component === own.component));
    return writers.slice(0, Math.max(last, 0) + 1);
  }
  return [];
}

/** Its form, or the nearest element that holds more than it. */
function contextOf(element: Element): Element {
  let at = element.closest("form") ?? element.parentElement ?? element;
  while (at.childElementCount === 1 && !at.matches("form") && at.parentElement)
    at = at.parentElement;
  return at;
}

async function boundaryOf(agent: Agent, element: Element): Promise<string | null> {
  const adapters = await mountedAdapters(agent);
  const found = await Promise.all(adapters.map((each) => each.boundaryOf?.(element)));
  return found.find(Boolean) ?? null;
}

/** The outermost running frame has decided it. The inner ones only know how to sign out. */
async function forgetter(agent: Agent): Promise<string | null> {
  const stack = agent.lane?.lastForgetting?.stack;
  if (!stack) return null;
  const { frames } = await mapStack(parseStack(stack), (await agent.load("sources")).scripts);
  const decider = frames.findLast((frame) => !frame.isAwaiting);
  return decider ? placeText(decider) : null;
}

function boxOf(element: Element): Region | null {
  const range = new Range();
  range.selectNodeContents(element);
  const isText = element.textContent?.trim() && !element.matches("button, a, textarea");
  const { left, top, width, height } = (isText ? range : element).getBoundingClientRect();
  if (!width || top > innerHeight || top + height < 0) return null;
  const [x, y] = [100 / innerWidth, 100 / innerHeight];
  const rounded = (value: number) => Math.round(value * 10) / 10;
  return {
    left: rounded(left * x),
    top: rounded(top * y),
    width: rounded(width * x),
    height: rounded(height * y),
  };
}
