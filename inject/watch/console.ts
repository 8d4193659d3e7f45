import type { Agent } from "../api";
import { patch } from "../patch";
import { consoleText } from "../values/console-text";
import type { ReportLine } from "./lines";

const LEVELS = ["debug", "log", "info", "warn", "error"] as const;

/** Only with --console, because DevTools then shows Z1 as the place of every line. */
export function watchConsole(agent: Agent, report: ReportLine): void {
  if (!agent.settings.console) {
    agent.events.addEventListener("connect", () => watchConsole(agent, report), { once: true });
    return;
  }
  for (const level of LEVELS) {
    patch(console, level, (proceed, values) => {
      if (agent.settings.console) {
        report(() => ({
          level,
          text: consoleText(values),
          error: values.find((value) => value instanceof Error),
        }));
      }
      return proceed();
    });
  }
}
