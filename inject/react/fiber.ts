// The parts of React's fiber that Z1 reads, in React 18 and 19.

export interface FiberRoot {
  current: Fiber;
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
  _debugSource?: { fileName: string; lineNumber: number } | null;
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
