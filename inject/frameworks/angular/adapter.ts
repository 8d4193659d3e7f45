import type { Agent } from "../../api";
import type { Store } from "../../state/store";
import type { Adapter, RouteNode } from "../adapter";
import { type Instance, showInstances, storesOf } from "../common/instances";
import { AngularCode } from "./code";
import {
  classOf,
  fieldsOf,
  isOwnComponent,
  mountedComponents,
  nameOf,
  ng,
  type Route,
  serviceOf,
} from "./internals";
import { Places } from "./places";
import type { AngularProbe } from "./probe";
import { propsOf, stateOf } from "./state";

export async function angularAdapter(agent: Agent): Promise<Adapter> {
  const probe = agent.frameworks.find(({ part }) => part === "angular") as AngularProbe;
  const places = new Places(agent, (await agent.load("sources")).scripts);

  function mounted(): Map<object | null | undefined, Instance> {
    const all = new Map<object | null | undefined, Instance>();
    for (const each of mountedComponents()) {
      const host = ng().getHostElement(each);
      all.set(each, {
        name: nameOf(classOf(each)),
        isOwn: isOwnComponent(each),
        key: null,
        parent: all.get(componentAround(host.parentElement)) ?? null,
        props: () => propsOf(each),
        state: () => stateOf(each, () => ng().applyChanges(each)),
        source: async () => places.ofClass(classOf(each)),
        usedAt: () => placeOf(writerOf(host)),
      });
    }
    return all;
  }

  async function placeOf(writer: Writer | null): Promise<string | null> {
    return writer && places.inTemplate(classOf(writer.owner), writer.element);
  }

  /** Those that have been made: by the application, or for a component or a route. */
  function injected(): object[] {
    const records = probe.applications().flatMap((app) => [...app.injector.records.values()]);
    const fields = mountedComponents().flatMap(fieldsOf);
    const values = [...records.map((each) => each?.value), ...fields.map(([, value]) => value)];
    return [...new Set(values)].filter((each) => typeof each === "object" && each !== null);
  }

  async function storesOfService(service: object): Promise<Store[]> {
    const type = classOf(service);
    const stores =
      type?.ɵprov && !type.ɵcmp && (await places.isOwn(type))
        ? stateOf(service, () => renderUsersOf(service))
        : [];
    return stores.map((store) => ({ ...store, name: `${nameOf(type)}.${store.name}` }));
  }

  return {
    framework: "angular",
    isDevelopment: () => true,
    code: new AngularCode(probe, places, agent.natives.now),
    routes: () =>
      probe
        .applications()
        .flatMap((app) => Object(serviceOf(app, "Router")).config?.map(loaded) ?? []),
    async describe(element) {
      const writer = writerOf(element);
      if (writer)
        return { component: nameOf(classOf(writer.owner)), source: await placeOf(writer) };
      // No template has the element of the root, or that of a route's component.
      const hosted = ng().getComponent(element);
      const type = hosted && isOwnComponent(hosted) ? classOf(hosted) : null;
      return type && { component: nameOf(type), source: places.ofClass(type) };
    },
    async writers(element) {
      const found = [];
      for (let at = writerOf(element); at; at = writerOf(ng().getHostElement(at.owner))) {
        const source = await placeOf(at);
        if (source) found.push({ component: nameOf(classOf(at.owner)), source });
      }
      return found;
    },
    components(asked, element) {
      const all = mounted();
      const hosted = element && ng().getComponent(element);
      const owner = hosted && isOwnComponent(hosted) ? hosted : element && writerOf(element)?.owner;
      return showInstances(
        agent,
        [...all.values()],
        asked,
        all.get(owner ?? componentAround(element)),
      );
    },
    async state() {
      const provided = injected();
      const shared = await Promise.all(provided.map(storesOfService));
      return { stores: [...shared.flat(), ...storesOf([...mounted().values()])], provided };
    },
  };
}

interface Writer {
  owner: object;
  element: Element;
}

/** The app's component that wrote it or, if a library did, that used that library's component. */
function writerOf(element: Element): Writer | null {
  const owner = ng().getOwningComponent(element);
  if (!owner) return null;
  return isOwnComponent(owner) ? { owner, element } : writerOf(ng().getHostElement(owner));
}

function componentAround(start: Element | null): object | null {
  for (let at = start; at; at = at.parentElement) {
    const component = "__ngContext__" in at && ng().getComponent(at);
    if (component) return component;
  }
  return null;
}

function renderUsersOf(service: object): void {
  const users = mountedComponents().filter((each) =>
    fieldsOf(each).some(([, value]) => value === service),
  );
  for (const user of users) ng().applyChanges(user);
}

function loaded(route: Route): RouteNode {
  const children = route.children ?? route._loadedRoutes ?? [];
  return { path: route.path, children: children.map(loaded) };
}
