// The scripts and style sheets that are on their way. One from the cache makes no request, and
// `import()` cannot be watched. So each page of a lane has a policy that forbids them all and only
// reports, and the browser's report says that one has begun to load.
import type { Clock } from "./clock";
import type { Work } from "./work";

/** As in z1py/sweep/lanes/page_headers.py. */
const MARK = "z1.invalid";

export function watchCode(work: Work, clock: Clock, onScript: (path: string) => void): void {
  const ended = new Map<string, number>(); // With the step.
  const waiting = new Map<string, () => void>();

  function end(url: string): void {
    if (!ended.has(url)) ended.set(url, clock.step);
    waiting.get(url)?.();
    waiting.delete(url);
  }

  addEventListener(
    "securitypolicyviolation",
    (event) => {
      const url = event.blockedURI;
      if (event.disposition === "enforce") end(url);
      if (!event.originalPolicy.includes(MARK)) return;
      event.stopImmediatePropagation();
      // Of another origin, a browser may not name the whole address. Z1 sees those requests.
      if (!url.startsWith(`${location.origin}/`)) return;
      const isKnown = (ended.get(url) ?? clock.step) < clock.step; // It is only imported again.
      if (!isKnown && event.effectiveDirective.startsWith("script"))
        onScript(url.slice(location.origin.length));
      if (ended.has(url) || waiting.has(url)) return;
      void work.track(new Promise<void>((resolve) => waiting.set(url, resolve)));
    },
    true,
  );
  new PerformanceObserver((list) => {
    for (const { name } of list.getEntries()) end(name.split("#")[0] ?? name);
  }).observe({ type: "resource", buffered: true });
}
