import type { Agent } from "../api";
import { APP_ERROR } from "../frameworks/probe";
import { consoleText } from "../values/console-text";
import type { Line, ReportLine } from "./lines";

const muted = new WeakSet<object>();

/** Chromium fires no `unhandledrejection` for the SyntaxError of `json()`, but does for a copy. */
export function audible(error: unknown): unknown {
  if (!(error instanceof SyntaxError && "userAgentData" in navigator)) return error;
  const copy = new SyntaxError(error.message);
  muted.add(copy);
  return copy;
}

/** Some libraries fail with an object that is no Error, but is made like one. */
function readable(error: unknown): unknown {
  const { name, message } = Object(error);
  return name && typeof message === "string" ? `${name}: ${message}` : error;
}

export function watchErrors(agent: Agent, report: ReportLine): void {
  const uncaught = (prefix: string, error: unknown): Line => ({
    level: "error",
    uncaught: true,
    text: `${prefix} ${consoleText([readable(error)])}`,
    error,
  });

  addEventListener("error", (event) => {
    if (!(event instanceof ErrorEvent)) return;
    report(() => ({
      ...uncaught("Uncaught", event.error ?? event.message.replace(/^Uncaught /, "")),
      thrownAt: `@${event.filename}:${event.lineno}:${event.colno}`,
      mayBeCaught: agent.frameworks.some((probe) => probe.mayCatchError?.()),
    }));
  });
  agent.events.addEventListener(APP_ERROR, (event) => {
    report(() => uncaught("Uncaught", (event as CustomEvent).detail));
  });
  agent.lane?.watchCaughtErrors((prefix, error) =>
    report(() => ({ ...uncaught(prefix, error), mayBeCaught: true })),
  );
  addEventListener("securitypolicyviolation", (event) => {
    if (event.disposition !== "enforce") return;
    report(() => ({
      ...uncaught(`CSP ${event.effectiveDirective} blocked`, event.blockedURI),
      thrownAt: `@${event.sourceFile}:${event.lineNumber}:${event.columnNumber}`,
    }));
  });
  addEventListener("unhandledrejection", (event) => {
    if (muted.has(event.reason)) event.stopImmediatePropagation(); // The app would not have heard.
    report(() => uncaught("Unhandled rejection:", event.reason));
  });
}
