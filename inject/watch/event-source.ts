import type { BeginRequest } from "./requests";

export function watchEventSource(begin: BeginRequest): void {
  window.EventSource = new Proxy(EventSource, {
    construct(original, given, target) {
      const source: EventSource = Reflect.construct(original, given, target);
      const request = begin("GET", given[0]);
      // The hub heeds whichever comes first.
      source.addEventListener("open", () => request?.answered(200, () => null, false), {
        once: true,
      });
      source.addEventListener("error", () => request?.failed("network error"), { once: true });
      return source;
    },
  });
}
