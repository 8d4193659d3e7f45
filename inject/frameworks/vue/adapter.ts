import type { Agent } from "../../api";
import type { Writer } from "../../protocol.gen";
import type { Adapter, RouteNode } from "../adapter";
import { type Instance, showInstances, storesOf } from "../common/instances";
import { VueCode } from "./code";
import { lineage, nameOf, type VueElement, type VueInstance } from "./internals";
import { piniaOf, piniaStores } from "./pinia";
import { asUse, Places } from "./places";
import type { VueProbe } from "./probe";
import { stateOf } from "./state";
import { instancesBelow, keysOfRows, vnodeOf } from "./tree";

interface Router {
  options: { history: { base: string } };
  getRoutes(): { path: string; redirect?: unknown }[];
}

export async function vueAdapter(agent: Agent): Promise<Adapter> {
  const probe = agent.frameworks.find(({ part }) => part === "vue") as VueProbe;
  const places = new Places(agent, (await agent.load("sources")).scripts, probe.types);

  function mounted(): Map<VueInstance | null | undefined, Instance> {
    const all = new Map<VueInstance | null | undefined, Instance>();
    const rows = keysOfRows(probe.roots());
    for (const each of instancesBelow(probe.roots())) {
      all.set(each, {
        name: nameOf(each.type),
        isOwn: places.isOwn(each),
        key: rows.get(each) ?? null,
        parent: all.get(each.parent) ?? null,
        props: () => each.props,
        state: () => stateOf(each),
        source: () => places.fileOf(each.type),
        usedAt: () => places.usedAt(each),
      });
    }
    return all;
  }

  function writerOf(element: VueElement) {
    const vnode = vnodeOf(element, probe.roots());
    const writer = vnode && places.writerOf(vnode, element.__vueParentComponent);
    return writer && { ...writer, subject: writer.vnode === vnode ? element : asUse(writer.vnode) };
  }

  return {
    framework: "vue",
    isDevelopment: () => probe.roots().some((root) => root.appContext.reload),
    code: new VueCode(probe, places),
    routes: () => probe.roots().flatMap(routesOf),
    async describe(element) {
      const { owner, subject } = writerOf(element) ?? {};
      if (!owner || !subject) return null;
      return { component: nameOf(owner.type), source: await places.placeIn(owner.type, subject) };
    },
    async writers(element) {
      const found: Writer[] = [];
      let { owner, subject } = writerOf(element) ?? {};
      while (owner && subject) {
        const source = await places.placeIn(owner.type, subject);
        if (source) found.push({ component: nameOf(owner.type), source });
        const use = places.writerOf(owner.vnode, owner.parent);
        [owner, subject] = [use.owner, asUse(use.vnode)];
      }
      return found;
    },
    propsAround(element: VueElement) {
      const around = lineage(element.__vueParentComponent).filter((e) => e.vnode.el === element);
      return [element.__vnode?.props, ...around.map((each) => each.vnode.props)];
    },
    components(asked, element) {
      const all = mounted();
      let chosen: Instance | undefined;
      for (let at = element; at && !chosen; at = at.parentElement)
        chosen = all.get(writerOf(at)?.owner);
      return showInstances(agent, [...all.values()], asked, chosen);
    },
    async state() {
      const pinias = new Set(probe.roots().flatMap((root) => piniaOf(root) ?? []));
      return {
        stores: [...[...pinias].flatMap(piniaStores), ...storesOf([...mounted().values()])],
        provided: probe.roots().flatMap((root) => Object.values(root.appContext.provides)),
      };
    },
  };
}

function routesOf(root: VueInstance): RouteNode[] {
  const router = root.appContext.config.globalProperties.$router as Router | undefined;
  const base = router?.options.history.base.replace(/.*#.*/, "");
  const pages = router?.getRoutes().filter((each) => !each.redirect) ?? [];
  return pages.map(({ path }) => ({ path: base + path }));
}
