import type { Agent } from "../../api";
import { patch, quietly } from "../../patch";
import { reportingHandler } from "../common/uncaught";
import type { Probe } from "../probe";
import { HttpCauses } from "./http";
import { type AngularClass, type Application, nameOf, serviceOf } from "./internals";

export interface AngularProbe extends Probe {
  applications(): Application[];
  /** Each decorated class that has been loaded, but for those behind a `@defer`. */
  classes: Set<AngularClass>;
}

type ErrorHandler = { handleError(error: unknown): void };

export function probeAngular(agent: Agent): AngularProbe {
  const classes = new Set<AngularClass>();
  const started = new Set<Application>();
  const http = new HttpCauses(agent);

  function start(application: Application): void {
    if (started.has(application)) return;
    started.add(application);
    const handler = serviceOf(application, "ErrorHandler") as ErrorHandler;
    handler.handleError = reportingHandler(agent, handler.handleError);
    patch(handler, "handleError", (proceed) => {
      agent.natives.setTimeout(drainZone);
      return proceed();
    });
    // Now, because after the first edit the scripts that this page runs cannot be read any more.
    if (!agent.lane) agent.load("sources").catch(() => {});
  }

  watchClasses((type) => {
    classes.add(type);
    if (type.ɵcmp) return;
    const name = nameOf(type);
    if (name === "HttpClient") http.watchClient(type);
    else if (name === "FetchBackend" || name === "HttpXhrBackend") http.watchBackend(type);
    else if (name === "ApplicationRef") {
      patch(
        type.prototype as Application & { bootstrap(): void },
        "bootstrap",
        (proceed, _given, self) => {
          quietly(() => start(self));
          return proceed();
        },
      );
    }
  });

  const applications = () => [...started].filter((each) => !each.destroyed);
  return {
    part: "angular",
    classes,
    applications,
    isLoaded: () => true,
    containers: () =>
      applications().flatMap((app) => app.components.map((each) => each.location.nativeElement)),
    causeOfRequest: () => http.sending,
    isRewrittenByEdits: (url) => /\/(main|chunk-\w+)\.js$/.test(url),
  };
}

/**
 * zone.js reports a rejection after it has emptied its queue. A promise that settles just then
 * blocks all others, the agent's too, until the zone's next task. A still page has none.
 */
function drainZone(): void {
  const nothing = () => {};
  Reflect.get(window, "Zone")?.root.scheduleMacroTask("z1", nothing, undefined, nothing).invoke();
}

/** Angular's modules cannot be reached from outside, but it sets `decorators` on each of its classes. */
function watchClasses(meet: (type: AngularClass) => void): void {
  Object.defineProperty(Function.prototype, "decorators", {
    configurable: true,
    set(this: AngularClass, value) {
      Object.defineProperty(this, "decorators", {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
      quietly(() => meet(this));
    },
  });
}
