// Dragging with the pointer, as sliders and most libraries want it, or by HTML drag and drop.
import { pause } from "../locate";
import { is, lineage } from "../tree";
import { type Action, named } from "./action";
import { Arrangement } from "./arrangement";
import { judgeFor } from "./click";
import { DragAndDrop } from "./drag-and-drop";
import { pressChord } from "./keyboard";
import { type Aim, PointerTarget } from "./pointer-target";
import { PressGuard } from "./press-guard";
import { isMoving, type Point, reach } from "./reach";

const OFFSET = /^\s*([+-]?\d+)\s*,\s*([+-]?\d+)\s*$/;
const STEPS = 5; // Libraries start a drag at one move, and look for a target at later ones.
const START_PIXELS = 12; // Enough to pass a library's threshold for starting.
const PAST_MIDDLE = 0.1; // Of the target's size. A list makes room once its middle is crossed.
const LONG_PRESS_MS = 550;
const DWELL_MS = 60; // Some libraries look for the target on a 50 ms timer.
const REST_MS = 1000;

interface Route {
  source: Aim;
  target: Element | null;
  /** Asked for once the drag has begun, which may move the target or scroll to it. */
  destination(): Point;
}

export async function drag(action: Action, selector: string, nth: number | null, to: string) {
  const offset = OFFSET.exec(to);
  const handle = PointerTarget.at(action, selector, nth);
  const { before: found } = await handle.approach();
  const goal = offset ? null : await action.find(to, null, reach);
  const what = `${named(found)} ${goal ? `to ${named(goal)}` : `by ${to.trim()}`}`;
  const target = goal?.element ?? null;
  const routeFrom = (source: Aim): Route => ({
    source,
    target,
    destination: () =>
      goal
        ? pointFor(source.element, goal.element, goal)
        : { x: source.point.x + Number(offset?.[1]), y: source.point.y + Number(offset?.[2]) },
  });

  // A list that also scrolls by touch may start a drag only after a long press.
  for (const holdMs of [0, LONG_PRESS_MS]) {
    const { source, arrangement } = await pressDown(action, handle, () => {
      action.did = `dragged ${what}`;
    });
    if (holdMs) await pause(action.agent, holdMs);
    const { hasBegun, isTaken, problem } = await carry(
      action,
      routeFrom(source),
      arrangement,
    ).catch((error) => callOff(action, error));
    await atRest(action, [source.element, target], () => action.watch.rendered());
    if (isTaken || arrangement.hasChanged() || isDrawn(source.element)) {
      action.did += arrangement.newPlaceOf(source.element);
      return;
    }
    if (target && !hasBegun && !holdMs) continue;
    action.did = `tried to drag ${what}`;
    action.notes.push(problem ?? "nothing in the page moved");
    if (source.element.matches("input[type=range]")) action.notes.push("z1_fill sets a range");
    return;
  }
}

/** What moves on a canvas does not show in the page's elements. */
function isDrawn(element: Element): boolean {
  return [element, ...element.children].some((each) => is(each, "canvas"));
}

async function pressDown(action: Action, handle: PointerTarget, announce: () => void) {
  const { driver } = action;
  for (;;) {
    const { before, after: source } = await handle.approach();
    if (!source) continue;
    if (source.point.x !== before.point.x || source.point.y !== before.point.y) {
      await driver.move(source.point);
    }
    const arrangement = new Arrangement();
    const guard = new PressGuard(action);
    announce();
    await guard.during(driver.down, judgeFor(handle, guard, source));
    if (!guard.missed) return { source, arrangement };
    await releaseUnseen(action);
  }
}

function releaseUnseen(action: Action): Promise<void> {
  return new PressGuard(action).during(action.driver.up, () => false);
}

/** Escape is how a user puts back what they are dragging. */
async function callOff(action: Action, error: unknown): Promise<never> {
  await pressChord("Escape", action.agent.natives.nextTask);
  if (!action.driver.trusted) await releaseUnseen(action);
  throw error;
}

interface Carried {
  hasBegun: boolean;
  /** The app has said that it took the drop, whether or not that shows. */
  isTaken?: boolean;
  problem?: string;
}

async function carry(action: Action, route: Route, arrangement: Arrangement): Promise<Carried> {
  await action.watch.rendered();
  // Only now, because SortableJS makes an item draggable when it is pressed.
  const draggable = lineage(route.source.element).find((e) => e.matches('[draggable="true"]'));
  const native = draggable && new DragAndDrop(draggable);
  if (native?.start(route.source.point)) return dragNatively(action, native, route, arrangement);
  // A page that cancels the browser's drag gets the pointer's moves.
  return dragPointer(action, route, arrangement);
}

async function dragPointer(action: Action, route: Route, arrangement: Arrangement) {
  const { driver, watch } = action;
  const from = route.source.point;
  const moveTo = async (point: Point) => {
    await driver.move(point);
    await watch.rendered();
  };
  const start = route.target ? towards(from, route.target) : from;
  if (route.target) for (const share of [0.5, 1]) await moveTo(between(from, start, share));
  const to = route.destination();
  // Straight there: a list that is crossed on the way would take the item, and shift the rest.
  const steps = route.target ? 1 : STEPS;
  for (let step = 1; step <= steps; step++) await moveTo(between(start, to, step / steps));
  if (route.target) await atRest(action, [route.source.element, route.target], () => moveTo(to));
  const hasBegun = arrangement.hasChanged();
  // A press that started no drag must not end as a click.
  await new PressGuard(action).during(driver.up, (_, { type }) => type === "pointerup");
  return { hasBegun };
}

/** Imitated in every tab: real moves would hand the drag to the operating system. */
async function dragNatively(action: Action, drag: DragAndDrop, route: Route, before: Arrangement) {
  const passOver = async (point: Point) => {
    drag.moveTo(point);
    await action.watch.rendered();
  };
  await action.watch.rendered();
  await passOver(route.source.point);
  const to = route.destination();
  await atRest(action, [route.source.element, route.target], () => passOver(to));
  // A sortable list moves the item as it goes, and cancels `dragover` wherever that is.
  const sorts = !before.wasDraggable(drag.source);
  const hasBegun = !sorts || before.hasChanged();
  const isDropped = drag.finish();
  await releaseUnseen(action);
  const problem = isDropped ? undefined : "nothing there accepts the drop";
  return { hasBegun, isTaken: isDropped && !sorts, problem };
}

/** Repeats `step` until the page has had time to answer, and what it moves has arrived. */
async function atRest(action: Action, elements: (Element | null)[], step: () => Promise<void>) {
  const { now } = action.agent.natives;
  const deadline = now() + REST_MS;
  await step();
  for (let wasMoving = true; wasMoving && now() < deadline; ) {
    await pause(action.agent, DWELL_MS);
    wasMoving = elements.some((each) => each && isMoving(each));
    await step();
  }
}

/**
 * An item takes the target's place: just past the middle among its own siblings, and just before
 * it elsewhere. SortableJS does nothing at the very middle.
 */
function pointFor(source: Element, target: Element, lastSeen: Point): Point {
  const point = reach(target);
  if (typeof point === "function") return lastSeen;
  const line = lineage(source);
  const item = lineage(target).find((each) => line.includes(each.parentElement as Element));
  const own = line.find((each) => each.parentElement === item?.parentElement);
  const to = (item ?? target).getBoundingClientRect();
  const from = own && own.localName === item?.localName ? own.getBoundingClientRect() : to;
  const { width, height } = target.getBoundingClientRect();
  const shift = (distance: number, size: number) =>
    Math.abs(distance) < size / 2 ? -1 : Math.sign(distance) * size * PAST_MIDDLE;
  return { x: point.x + shift(to.x - from.x, width), y: point.y + shift(to.y - from.y, height) };
}

function towards(from: Point, target: Element): Point {
  const { x, y, width, height } = target.getBoundingClientRect();
  const to = { x: x + width / 2, y: y + height / 2 };
  return between(from, to, Math.min(1, START_PIXELS / Math.hypot(to.x - from.x, to.y - from.y)));
}

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
