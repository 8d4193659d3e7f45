import type { Agent } from "../api";
import { watchConsole } from "./console";
import { watchErrors } from "./errors";
import { watchEventSource } from "./event-source";
import { watchFetch } from "./fetch";
import { watchHotUpdates } from "./hot-updates";
import { lineReporters } from "./lines";
import { requestReporter } from "./requests";
import { watchXhr } from "./xhr";

export function watchPage(agent: Agent): void {
  const begin = requestReporter(agent);
  watchFetch(agent, begin);
  watchXhr(begin);
  watchEventSource(begin);
  const newReporter = lineReporters(agent);
  watchErrors(newReporter());
  watchConsole(agent, newReporter());
  watchHotUpdates(agent);
}
