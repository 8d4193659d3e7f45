import type { Agent } from "../../api";
import { failure } from "../../failure";
import { viewFor } from "../../state/secrets";
import type { Adapter } from "../adapter";
import { componentsNamed } from "../common/named";
import { boundaryAround, isRouterWaiting } from "./boundaries";
import { componentOf } from "./choose";
import { detailOf } from "./detail";
import { type Fiber, fiberOf, fibersToppedBy, isComponent, nameOf } from "./fiber";
import { isDevelopment, mountedFibers } from "./mounted";
import { displayName, type JsxPlaces, libraryTypes, writersOf, writtenBy } from "./ownership";
import type { ReactProbe } from "./probe";
import { routesIn } from "./routes";
import { ReactCode } from "./sources/code";
import { placeOfJsx, writerOf } from "./sources/jsx";
import { stateOf } from "./stores";
import { linesBelow } from "./tree";

export async function reactAdapter(agent: Agent): Promise<Adapter> {
  const { hook } = agent.frameworks.find(({ part }) => part === "react") as ReactProbe;
  const { scripts } = await agent.load("sources");
  const places: JsxPlaces = {
    placeOf: (fiber) => placeOfJsx(fiber, scripts),
    isLibraryJsx: async (fiber) => (await writerOf(fiber, scripts)) === "library",
  };
  const { placeOf } = places;
  const fibers = () => mountedFibers(hook).map(({ fiber }) => fiber);

  return {
    framework: "react",
    isDevelopment: () => isDevelopment(hook),
    code: new ReactCode(hook, scripts, agent.natives.now),
    routes: () => routesIn(fibers()),
    async describe(element) {
      const fiber = fiberOf(element);
      if (!fiber || !isDevelopment(hook)) return null;
      const { owner, source } = await writtenBy(fiber, places);
      return { component: owner && displayName(owner), source };
    },
    async writers(element) {
      const fiber = fiberOf(element);
      return fiber && isDevelopment(hook) ? writersOf(fiber, placeOf) : [];
    },
    boundaryOf: (element) => boundaryAround(fiberOf(element), places),
    isRouterWaiting: () => isRouterWaiting(fibers()),
    propsAround: (element) => fibersToppedBy(element).map((each) => each.memoizedProps),
    namesAround: (element) => fibersToppedBy(element).flatMap((each) => nameOf(each) ?? []),
    async components({ name, nth, depth }, element) {
      const library = await libraryTypes(fibers(), placeOf);
      if (!element && !name) {
        const roots = [...hook.roots.keys()].map((root) => root.current);
        return { tree: linesBelow(roots, library, depth) };
      }
      const isOwn = (fiber: Fiber) => !library.has(fiber.type);
      const matches = element
        ? [await componentOf(element, fibers, places)]
        : componentsNamed(name ?? "", fibers().filter(isComponent), displayName, isOwn);
      const fiber = matches[element ? 0 : (nth ?? 0)];
      if (!fiber) throw failure("not_found", `nth is ${nth}, but ${matches.length} matched`);
      const tree = linesBelow([fiber], library, depth);
      const detail = await detailOf(fiber, { placeOf, library, show: viewFor(agent) });
      return { tree, component: { ...detail, instances: matches.length } };
    },
    async state() {
      const library = isDevelopment(hook) ? await libraryTypes(fibers(), placeOf) : new Set();
      // Walked again, because React may have rendered while source maps were read.
      return stateOf(mountedFibers(hook), library);
    },
  };
}
