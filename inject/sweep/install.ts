// During a sweep, watches timers, dialogs and navigations from a document's first line.
import type { Agent } from "../api";
import { patch } from "../patch";

const HANDOVER = "__z1_sweep";
/** So that a sweep whose proxy has died leaves no page without its dialogs. */
const LEASE_MS = 60_000;

export interface PendingTimer {
  run(): void;
  callback: unknown;
  delay: number;
  due: number;
}

export interface SweepWatch {
  timers: Map<number, PendingTimer>;
  dialogs: string[];
  isLeaving?: boolean;
  /** Whether this document and the next are kept from going to another origin. */
  mustStay?: boolean;
  keptFrom?: string;
  /** While the lease runs, this document and the next one are watched. */
  renew(): void;
  end(): void;
}

declare module "../api" {
  interface Agent {
    sweep?: SweepWatch;
  }
}

export function installSweep(agent: Agent): void {
  if (agent.isFrame) return;
  const { now } = agent.natives;
  let leaseEnd = 0;
  const watch: SweepWatch = {
    timers: new Map(),
    dialogs: [],
    renew: () => {
      leaseEnd = now() + LEASE_MS;
    },
    end: () => {
      leaseEnd = 0;
      removeEventListener("beforeunload", noteLeaving); // For Firefox's back/forward cache.
    },
  };
  const noteLeaving = () => {
    watch.isLeaving = true;
  };
  const isOn = () => now() < leaseEnd;
  agent.sweep = watch;
  addEventListener(
    "pagehide",
    () => isOn() && sessionStorage.setItem(HANDOVER, `${watch.mustStay}`),
  );
  const handedOver = sessionStorage.getItem(HANDOVER);
  if (!handedOver) return;
  sessionStorage.removeItem(HANDOVER);
  watch.mustStay = handedOver === "true";
  watch.renew();
  addEventListener("beforeunload", noteLeaving);
  Reflect.get(window, "navigation")?.addEventListener("navigate", (event: NavigateEvent) => {
    if (!isOn() || !watch.mustStay || event.canIntercept) return;
    event.preventDefault();
    watch.keptFrom = event.destination.url;
  });
  watchTimers(watch, isOn, now);
  for (const name of ["alert", "confirm", "prompt"] as const) {
    patch(window, name, (proceed: () => unknown, [message]: unknown[]) => {
      if (!isOn()) return proceed();
      watch.dialogs.push(`${name}: ${message}`);
      return name === "confirm" ? false : null;
    });
  }
}

function watchTimers({ timers }: SweepWatch, isOn: () => boolean, now: () => number): void {
  patch(window, "setTimeout", (proceed, given) => {
    const [callback, ms, ...rest] = given;
    if (!isOn() || typeof callback !== "function") return proceed();
    const delay = Number(ms) || 0;
    const run = () => {
      timers.delete(id);
      callback.apply(window, rest);
    };
    given[0] = run;
    const id: number = proceed();
    timers.set(id, { run, callback, delay, due: now() + delay });
    return id;
  });
  // Either function clears either kind of timer.
  for (const name of ["clearTimeout", "clearInterval"] as const) {
    patch(window, name, (proceed, [id]) => {
      timers.delete(id as number);
      return proceed();
    });
  }
}
