// Dragging with the pointer, as sliders and most libraries want it, or by HTML drag and drop.
import type { Obstacle } from "../locate";
import { lineage, windowOf } from "../tree";
import { type Action, named } from "./action";
import { hitAt, type Point, reach } from "./reach";

const OFFSET = /^\s*([+-]?\d+)\s*,\s*([+-]?\d+)\s*$/;
const STEPS = 5; // Libraries start a drag at one move, and look for a target at later ones.

export async function drag(action: Action, selector: string, nth: number | null, to: string) {
  const source = await action.aim(selector, nth);
  const offset = OFFSET.exec(to);
  const target = offset ? null : await action.find(to, null, (each) => action.pointOn(each, true));
  const from = reached(reach(source.element));
  // Only now, because the target may move, or be scrolled to, once the drag has begun.
  const destination = (): Point => {
    const point = target && reach(target.element);
    if (point) return typeof point === "function" ? target.point : point;
    return { x: from.x + Number(offset?.[1]), y: from.y + Number(offset?.[2]) };
  };
  action.did = `dragged ${named(source)} ${target ? `to ${named(target)}` : `by ${to.trim()}`}`;
  const draggable = lineage(source.element).find((each) => each.matches('[draggable="true"]'));
  if (draggable) await dragAndDrop(action, draggable, from, destination);
  else await dragPointer(action, from, destination());
}

/** Whether the element took the drop. */
export async function drop(action: Action, on: Element, at: Point, data: DataTransfer) {
  fire("dragenter", on, at, data);
  await action.watch.rendered();
  const accepts = !fire("dragover", on, at, data);
  await action.watch.rendered();
  fire(accepts ? "drop" : "dragleave", on, at, data);
  return accepts;
}

function reached(outcome: Point | Obstacle): Point {
  if (typeof outcome === "function") throw outcome();
  return outcome;
}

async function dragPointer({ hands, watch }: Action, from: Point, to: Point): Promise<void> {
  await hands.move(from);
  await hands.down();
  for (let step = 1; step <= STEPS; step++) {
    const between = (a: number, b: number) => a + ((b - a) * step) / STEPS;
    await hands.move({ x: between(from.x, to.x), y: between(from.y, to.y) });
    await watch.rendered();
  }
  await hands.up();
}

/** Imitated in every tab: real input would hand the drag to the operating system. */
async function dragAndDrop(action: Action, source: Element, from: Point, destination: () => Point) {
  const data = new DataTransfer();
  await action.hands.move(from);
  if (!fire("dragstart", source, from, data)) {
    action.notes.push("the page cancelled the drag");
    return;
  }
  await action.watch.rendered();
  const hit = hitAt(destination());
  fire("drag", source, hit ?? from, data);
  if (!hit || !(await drop(action, hit.element, hit, data))) {
    action.notes.push("nothing there accepts the drop");
  }
  fire("dragend", source, hit ?? from, data);
}

function fire(type: string, element: Element, { x, y }: Point, dataTransfer: DataTransfer) {
  const init = { bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y };
  return element.dispatchEvent(new (windowOf(element).DragEvent)(type, { ...init, dataTransfer }));
}
