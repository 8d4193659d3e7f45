import type { HostPort } from "./host-port";

const LEVELS = ["debug", "log", "info", "warn", "error"] as const;
const LINE_CHARS = 4000;

function describe(value: unknown): string {
  try {
    if (value instanceof Error)
      return value.stack?.includes(value.message) ? value.stack : `${value}`;
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

export function watchConsole(host: HostPort): void {
  const report = (level: string, text: string) =>
    host.tell({ level, text: text.replaceAll(location.href, "view").slice(0, LINE_CHARS) });

  for (const level of LEVELS) {
    const native = console[level];
    console[level] = (...values) => {
      report(level, values.map(describe).join(" "));
      native(...values);
    };
  }
  const onError = (event: ErrorEvent | Event) => {
    if (event instanceof ErrorEvent) {
      const place = `${event.message} (line ${event.lineno})`;
      report(
        "error",
        event.error?.stack?.includes(" at ") ? `Uncaught ${describe(event.error)}` : place,
      );
    } else {
      const { localName, src, href } = event.target as HTMLImageElement & HTMLLinkElement;
      report("error", `The ${localName} ${src || href} did not load`);
    }
  };
  addEventListener("error", onError, true);
  addEventListener("unhandledrejection", ({ reason }) =>
    report("error", `Unhandled rejection: ${describe(reason)}`),
  );
  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective }) =>
    report("csp", `${effectiveDirective} blocked ${blockedURI || "a frame"}`),
  );
}
