import type { Agent } from "../api";
import { watchConsole } from "./console";
import { watchErrors } from "./errors";
import { watchEventSource } from "./event-source";
import { watchFetch } from "./fetch";
import { requestReporter } from "./requests";
import { watchXhr } from "./xhr";

export function watchPage(agent: Agent): void {
  const begin = requestReporter(agent);
  watchFetch(agent, begin);
  watchXhr(begin);
  watchEventSource(begin);
  watchErrors(agent);
  watchConsole(agent);
}
