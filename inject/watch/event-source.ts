import { watchConstructor } from "../attribution/constructors";
import { patch, quietly } from "../patch";
import type { BeginRequest } from "./requests";

export function watchEventSource(begin: BeginRequest): void {
  const unanswered = new WeakMap<EventSource, (error?: string) => void>();

  watchConstructor("EventSource", (source, [url]) => {
    const request = begin("GET", url);
    const end = (error?: string) => {
      if (!unanswered.delete(source)) return;
      if (error) request?.failed(error);
      else request?.answered(200, () => null, false);
    };
    unanswered.set(source, end);
    source.addEventListener("open", () => end());
    source.addEventListener("error", () => end("network error"));
  });

  // Closing fires no event.
  patch(EventSource.prototype, "close", (proceed, _given, source) => {
    quietly(() => unanswered.get(source)?.("aborted"));
    return proceed();
  });
}
