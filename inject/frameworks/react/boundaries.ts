// The error boundary that shows an element in place of what has thrown, and the router above it.
import { currentOf, type Fiber, Tag } from "./fiber";
import { type JsxPlaces, writtenBy } from "./ownership";

interface RouteElement {
  _source?: Fiber["_debugSource"];
  _debugStack?: Error;
}

export async function boundaryAround(start: Fiber | null, places: JsxPlaces) {
  const path: Fiber[] = [];
  for (let at = start && currentOf(start); at; at = at.return) path.push(at);
  const at = path.findIndex(hasCaught);
  const boundary = path[at];
  if (!boundary) return null;
  // A router's own boundary is written nowhere in the app, but its fallback is, or else its route.
  for (const fiber of [...path.slice(0, at + 1).reverse(), ...routesOf(path.slice(at))]) {
    const place = await places.placeOf(fiber);
    if (place) return place;
  }
  return rootRoute() ?? (routerOf(path) ? (await writtenBy(boundary, places)).source : null);
}

/** As a framework, React Router takes each route's boundary from that route's own file. */
function rootRoute(): string | undefined {
  const { __reactRouterManifest, __remixManifest } = Object(window);
  return (__reactRouterManifest ?? __remixManifest)?.routes.root?.module?.replace(/^\/|\?.*/g, "");
}

function hasCaught({ tag, type, memoizedState }: Fiber): boolean {
  const { getDerivedStateFromError, prototype } = Object(type);
  const catches = tag === Tag.Class && (getDerivedStateFromError || prototype.componentDidCatch);
  const state = Object.entries(catches ? Object(memoizedState) : {});
  return state.some(([name, value]) => value && /err|catch|caught|fail|crash/i.test(name));
}

/** Whether a loader of React Router or TanStack Router has yet to end. */
export function isRouterWaiting(fibers: Fiber[]): boolean {
  const { isLoading, initialized, navigation } = routerOf(fibers)?.state ?? {};
  return isLoading || initialized === false || navigation?.state === "loading";
}

function routerOf(path: Fiber[]) {
  return path
    .map((fiber) => Object(fiber.memoizedProps).router)
    .find((each) => each?.state?.matches);
}

/** The JSX of React Router's matching routes, innermost first, in the form that a fiber has it. */
function routesOf(path: Fiber[]): Fiber[] {
  const matches: { route?: { element?: RouteElement } }[] = routerOf(path)?.state.matches ?? [];
  const elements = matches.flatMap(({ route }) => route?.element ?? []).reverse();
  return elements.map(
    ({ _source, _debugStack }) => ({ _debugSource: _source, _debugStack }) as Fiber,
  );
}
