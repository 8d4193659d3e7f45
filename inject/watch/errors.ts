import type { Agent } from "../api";
import { consoleText } from "../values/console-text";
import { lineReporter } from "./lines";

export function watchErrors(agent: Agent): void {
  const report = lineReporter(agent);
  const uncaught = (prefix: string, thrown: unknown) =>
    report(() => ({ level: "error", uncaught: true, text: `${prefix} ${consoleText([thrown])}` }));

  addEventListener("error", (event) => {
    if (event instanceof ErrorEvent) uncaught("Uncaught", event.error ?? event.message);
  });
  addEventListener("unhandledrejection", (event) => uncaught("Unhandled rejection:", event.reason));
}
