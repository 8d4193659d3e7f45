// What Z1 reads of a development build of Angular.

export interface Definition {
  /** Only on a class that the project's own build has compiled. */
  debugInfo?: { className: string; filePath?: string; lineNumber?: number } | null;
  /** By its public name, each input's field, alone or first in a list. */
  inputs: Record<string, string | [string, ...unknown[]]>;
}

export interface AngularClass {
  name: string;
  prototype: object;
  ɵcmp?: Definition;
  ɵprov?: unknown;
}

export interface Injector {
  records: Map<unknown, { value: unknown } | null>;
  get(token: unknown): unknown;
}

export interface Application {
  injector: Injector;
  destroyed: boolean;
  components: { location: { nativeElement: Element } }[];
}

export interface Route {
  path?: string;
  redirectTo?: unknown;
  children?: Route[];
  _loadedRoutes?: Route[];
}

interface Tools {
  getComponent(element: Element): object | null;
  getOwningComponent(element: Element): object | null;
  getHostElement(component: object): Element;
  applyChanges(component: object): void;
}

export const ng = (): Tools => Reflect.get(window, "ng");

export function classOf(instance: object): AngularClass {
  return instance.constructor as AngularClass;
}

/** A bundler renames a class that refers to itself to `_Name`, and a second of one name to `_Name2`. */
export function nameOf(type: AngularClass): string {
  return type.ɵcmp?.debugInfo?.className ?? type.name.replace(/^_/, "");
}

export function isOwnComponent(instance: object): boolean {
  return Boolean(classOf(instance).ɵcmp?.debugInfo?.filePath);
}

/** In the order of the page. */
export function mountedComponents(): object[] {
  const hosts = [...document.body.getElementsByTagName("*")].filter(
    (each) => "__ngContext__" in each,
  );
  return hosts.flatMap((each) => ng().getComponent(each) ?? []);
}

export function fieldsOf(instance: object): [string, unknown][] {
  const fields = Object.entries(Object.getOwnPropertyDescriptors(instance));
  return fields
    .filter(([name, field]) => !name.startsWith("__") && !field.get)
    .map(([name, { value }]) => [name, value]);
}

/** One of Angular's own services, by its class's name, if the application has it. */
export function serviceOf({ injector }: Application, name: string): unknown {
  const isIt = (token: unknown) => [name, `_${name}`].includes(Object(token).name);
  const token = [...injector.records.keys()].find(isIt);
  return token && injector.get(token);
}
