import { quietly } from "../patch";

type Watched = "Request" | "AbortController" | "EventSource" | "WebSocket" | "Worker";

/** Calls `made` with each new instance. Subclasses, `instanceof` and `constructor` still hold. */
export function watchConstructor<Name extends Watched>(
  name: Name,
  made: (instance: InstanceType<(typeof globalThis)[Name]>, given: unknown[]) => void,
): void {
  const watched = new Proxy(globalThis[name], {
    construct(original, given, subclass) {
      const instance = Reflect.construct(original, given, subclass);
      quietly(() => made(instance, given));
      return instance;
    },
  });
  watched.prototype.constructor = watched;
  Reflect.set(globalThis, name, watched);
}
