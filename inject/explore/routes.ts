// The pages that the app's router knows, where it lets them be read.
import type { Adapter, RouteNode } from "../frameworks/adapter";
import { attempt } from "../patch";

// biome-ignore lint/suspicious/noExplicitAny: the routers' own objects
const globals = window as any;

export function routes(adapters: Adapter[]): string[] {
  const tables = [
    ...adapters.map((adapter) => () => pathsIn(adapter.routes())),
    () => pathsIn(globals.__reactRouterDataRouter.routes),
    () => Object.keys(globals.__TSR_ROUTER__.routesByPath).map((e) => e.replace(/\$(?=\w)/g, ":")),
  ];
  const paths = tables.flatMap((table) => attempt(table) ?? []);
  const prefix = /^#!?\//.test(location.hash) ? `${location.pathname}#` : "";
  return [...new Set(paths)].map((path) => prefix + path);
}

function pathsIn(nodes: RouteNode[], above = ""): string[] {
  return nodes.flatMap(({ path, children }) => {
    const whole = path?.startsWith("/") ? path : [above, path].filter(Boolean).join("/");
    const own = whole.replace(/^\/*/, "/");
    return [...(path === undefined ? [] : [own]), ...pathsIn(children ?? [], own)];
  });
}
