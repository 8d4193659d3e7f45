// The parts of React's fiber that Z1 reads, in React 18 and 19.

export interface FiberRoot {
  current: Fiber;
  containerInfo: Node;
  callbackNode: unknown;
  pendingLanes: number;
  timeoutHandle: number;
  finishedWork?: unknown;
}

export interface Fiber {
  tag: number;
  key: string | null;
  type: unknown;
  elementType: unknown;
  stateNode: unknown;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  memoizedProps: unknown;
  memoizedState: unknown;
  updateQueue: unknown;
  dependencies: unknown;
  /** In React 19 this can be a Server Component's description, which has a name and no tag. */
  _debugOwner?: Fiber | null;
  /** Where the JSX was written: `_debugSource` in React 18, `_debugStack` in 19. */
  _debugSource?: { fileName: string; lineNumber: number; columnNumber: number } | null;
  _debugStack?: Error | null;
  _debugHookTypes?: string[] | null;
}

export const Tag = {
  Function: 0,
  Class: 1,
  Indeterminate: 2,
  Root: 3,
  Host: 5,
  Provider: 10,
  ForwardRef: 11,
  Suspense: 13,
  Memo: 14,
  SimpleMemo: 15,
} as const;

const COMPONENT_TAGS: number[] = [
  Tag.Function,
  Tag.Class,
  Tag.Indeterminate,
  Tag.ForwardRef,
  Tag.SimpleMemo,
];

/** Whether the fiber runs a component's code. A `Memo` only wraps a child that does. */
export function isComponent(fiber: Fiber): boolean {
  return COMPONENT_TAGS.includes(fiber.tag);
}

interface Named {
  displayName?: string;
  name?: string;
  render?: Named;
}

export function nameOf(fiber: Fiber): string | null {
  const type = fiber.type as Named | null;
  const wrapper = fiber.elementType as Named | null;
  const inner = fiber.tag === Tag.ForwardRef ? type?.render : type;
  const name = wrapper?.displayName || type?.displayName || inner?.displayName || inner?.name;
  return typeof name === "string" && name ? name : null;
}

/** The fiber of the node or of its nearest ancestor; it may be the stale one of the pair. */
export function fiberOf(node: Node | null): Fiber | null {
  for (let at = node; at; at = at.parentNode ?? (at as ShadowRoot).host ?? null) {
    const key = Object.keys(at).find((name) => name.startsWith("__reactFiber$"));
    if (key) return Reflect.get(at, key);
  }
  return null;
}

/** The element's own, and those above it up to the next element's. */
export function fibersToppedBy(element: Element): Fiber[] {
  const own = fiberOf(element);
  const found = own?.stateNode === element ? [own] : [];
  for (let at = own?.return; found.length && at && at.tag !== Tag.Host; at = at.return)
    found.push(at);
  return found;
}

/** The one of the pair that is in the tree now. Either's `return` may be the stale parent. */
export function currentOf(fiber: Fiber): Fiber {
  const path: Fiber[] = [];
  for (let at: Fiber | null = fiber; at; at = at.return) path.push(at);
  let current: Fiber | null = Object(path.pop()?.stateNode).current;
  for (const step of path.reverse()) {
    current = current?.child ?? null;
    while (current && current !== step && current !== step.alternate) current = current.sibling;
  }
  return current ?? fiber;
}

/** Visits each fiber below `top`, parents first, without recursion. */
export function eachBelow(top: Fiber, visit: (fiber: Fiber) => void): void {
  const waiting = [top.child];
  while (waiting.length) {
    const fiber = waiting.pop();
    if (!fiber) continue;
    visit(fiber);
    waiting.push(fiber.sibling, fiber.child);
  }
}

/** One link of a function component's `memoizedState`. */
export interface HookSlot {
  memoizedState: unknown;
  queue: { dispatch?: (action: unknown) => void; lastRenderedReducer?: unknown } | null;
  next: HookSlot | null;
}

export function slotsOf(fiber: Fiber): HookSlot[] {
  const slots: HookSlot[] = [];
  if (fiber.tag === Tag.Class || !isComponent(fiber)) return slots;
  for (let slot = fiber.memoizedState as HookSlot | null; slot; slot = slot.next) slots.push(slot);
  return slots;
}

/** The dependency array of a useMemo or useCallback; empty for any other hook. */
export function dependenciesOf({ memoizedState, queue }: HookSlot): unknown[] {
  const isMemo = !queue && Array.isArray(memoizedState) && Array.isArray(memoizedState[1]);
  return isMemo ? memoizedState[1] : [];
}
