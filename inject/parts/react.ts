import type { Agent, Handlers, Parts } from "../api";
import { fiberOf } from "../react/fiber";
import { isDevelopment, mountedFibers } from "../react/mounted";
import { displayName, libraryTypes, type PlaceOf, writtenBy } from "../react/ownership";
import { treeLines } from "../react/tree";

declare module "../api" {
  interface Parts {
    react: {
      commands: Handlers<"react">;
      /** The app's component that wrote the element, and where; null for what is not known. */
      describe(element: Element): Promise<{ component: string | null; source: string | null }>;
    };
  }
}

export default function react(agent: Agent): Parts["react"] {
  const placeOf: PlaceOf = async (fiber) => (await agent.load("sources")).placeOf(fiber);

  return {
    async describe(element) {
      const fiber = fiberOf(element);
      if (!fiber) return { component: null, source: null };
      const { owner, source } = await writtenBy(fiber, placeOf);
      return { component: owner && displayName(owner), source };
    },
    commands: {
      async z1_components({ depth }) {
        const roots = [...agent.react.roots.keys()].map((root) => root.current);
        if (!roots.length) return { react: "none", tree: [] };
        const fibers = mountedFibers(agent).map(({ fiber }) => fiber);
        const library = await libraryTypes(fibers, placeOf);
        const build = isDevelopment(agent) ? "development" : "production";
        return { react: build, tree: treeLines(roots, library, depth) };
      },
    },
  };
}
