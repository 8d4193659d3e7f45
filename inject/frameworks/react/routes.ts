// React Router's table: a data router's own, or the <Route> elements that <Routes> is given.
import type { RouteNode } from "../adapter";
import type { Fiber } from "./fiber";
import { displayName } from "./ownership";

interface Props {
  path?: string;
  children?: unknown;
  router?: { routes?: RouteNode[]; basename?: string };
  routeContext?: { matches: { route: RouteNode }[] };
}

export function routesIn(fibers: Fiber[]): RouteNode[] {
  const propsOf = (fiber: Fiber) => (fiber.memoizedProps ?? {}) as Props;
  const router = fibers.map((fiber) => propsOf(fiber).router).find((each) => each?.routes);
  if (router) return [{ path: router.basename, children: router.routes }];
  const tables = fibers.filter((e) => typeof e.type === "function" && displayName(e) === "Routes");
  return tables.map((each) => {
    let above = each.return;
    while (above && !propsOf(above).routeContext) above = above.return;
    const paths = (above && propsOf(above).routeContext?.matches) ?? [];
    const base = paths.map(({ route }) => route.path?.replace(/\/?\*$/, ""));
    // An inner table's paths are relative even with a slash.
    const relative = declared(propsOf(each).children).map((node) =>
      above ? { ...node, path: node.path?.replace(/^\//, "") } : node,
    );
    return base.reduceRight<RouteNode>((inner, path) => ({ path, children: [inner] }), {
      children: relative,
    });
  });
}

function declared(children: unknown): RouteNode[] {
  const elements = [children].flat(Infinity) as ({ props?: Props } | null | undefined)[];
  return elements.flatMap((each) =>
    each?.props ? { path: each.props.path, children: declared(each.props.children) } : [],
  );
}
