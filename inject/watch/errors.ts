import { consoleText } from "../values/console-text";
import type { Line, ReportLine } from "./lines";

export function watchErrors(report: ReportLine): void {
  const uncaught = (prefix: string, error: unknown): Line => ({
    level: "error",
    uncaught: true,
    text: `${prefix} ${consoleText([error])}`,
    error,
  });

  addEventListener("error", (event) => {
    if (!(event instanceof ErrorEvent)) return;
    report(() => ({
      ...uncaught("Uncaught", event.error ?? event.message.replace(/^Uncaught /, "")),
      thrownAt: `@${event.filename}:${event.lineno}:${event.colno}`,
    }));
  });
  addEventListener("unhandledrejection", (event) =>
    report(() => uncaught("Unhandled rejection:", event.reason)),
  );
}
