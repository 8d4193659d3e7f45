// The proxy keeps a sweep's writes back. This stops the ones that would never come to it.
import { patch, quietly } from "../patch";

const SAFE_METHODS = /^(GET|HEAD|OPTIONS)$/i;
const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;

export interface WriteGuard {
  /** "unseen" stops writes that bypass Z1; "all" is for a page that is about to be left. */
  stops: "none" | "unseen" | "all";
}

export function guardWrites(relayed: () => string[]): WriteGuard {
  const guard: WriteGuard = { stops: "none" };

  function stops(method: unknown, target: unknown, canBeRelayed: boolean): boolean {
    if (guard.stops === "none" || SAFE_METHODS.test(String(method))) return false;
    const url = quietly(() => new URL(String(target), document.baseURI));
    if (!url || url.pathname.startsWith("/__devproxy/")) return false;
    if (guard.stops === "all") return true;
    const isRelayed = LOOPBACK.test(url.hostname) || relayed().includes(url.origin);
    // A service worker may keep a call from the relay, and then send it itself.
    const reachesZ1 = canBeRelayed && isRelayed && !navigator.serviceWorker?.controller;
    return url.origin !== location.origin && !reachesZ1;
  }

  patch(window, "fetch", (proceed, [input, init]) => {
    const request = input instanceof Request ? input : { url: input, method: "GET", mode: "cors" };
    const { method = request.method, mode = request.mode } = (init ?? {}) as RequestInit;
    return stops(method, request.url, mode === "cors") ? new Promise(() => {}) : proceed();
  });
  patch(navigator, "sendBeacon", (proceed, [url]) => stops("POST", url, false) || proceed());

  // A request that was opened before the guard came cannot be judged, so it is stopped too.
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  patch(XMLHttpRequest.prototype, "open", (proceed, given, xhr) => {
    opened.set(xhr, [...given]);
    return proceed();
  });
  patch(XMLHttpRequest.prototype, "send", (proceed, _given, xhr) => {
    const [method, url] = opened.get(xhr) ?? [];
    const isStopped = method ? stops(method, url, true) : guard.stops !== "none";
    return isStopped ? undefined : proceed();
  });

  addEventListener(
    "submit",
    (event) => {
      const form = event.target as HTMLFormElement;
      const button = event.submitter as HTMLButtonElement | null;
      const method = button?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "GET";
      const action = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
      if (/^post$/i.test(method) && stops(method, action, false)) event.preventDefault();
    },
    { capture: true },
  );
  return guard;
}
