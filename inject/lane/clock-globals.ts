// Puts all that tells or takes time on the lane's clock. The library's own `install` is not used:
// it empties `performance`, and its dates have another class than the page's `Date`.
import { patch } from "../patch";
import type { Clock } from "./clock";

const FRAME_MS = 16;
const IDLE_MS = 1;
const HEARTBEAT_MS = 10_000;
const IDLE_DEADLINE = { didTimeout: false, timeRemaining: () => 50 };

export function installClock(clock: Clock, start: number): void {
  installTimers(clock);
  installDate(() => start + clock.read());
  const origin = Math.ceil(performance.now());
  const now = () => origin + clock.read();
  patch(performance, "now", now);
  installFrames(clock, now);
  const stamps = new WeakMap<Event, number>();
  Object.defineProperty(Event.prototype, "timeStamp", {
    get(this: Event) {
      return stamps.get(this) ?? stamps.set(this, now()).get(this);
    },
  });
  if (clock.temporal) Object.assign(window, { Temporal: clock.temporal });
}

function installTimers(clock: Clock): void {
  for (const name of ["setTimeout", "setInterval"] as const) {
    patch(window, name, (proceed, [callback, ms, ...rest]) => {
      const repeats = name === "setInterval";
      const isVitesPing = repeats && new Error().stack?.includes("/@vite/client");
      // It waits for the server's next sign of life, which comes in real time.
      const isAHeartbeat = Number(ms) >= HEARTBEAT_MS && window.event?.target instanceof WebSocket;
      if (typeof callback !== "function" || isVitesPing || isAHeartbeat) return proceed();
      return clock.set(() => callback.apply(window, rest), Number(ms) | 0, repeats);
    });
  }
  const clears = ["clearTimeout", "clearInterval", "cancelIdleCallback"] as const;
  for (const name of clears.filter((each) => each in window)) {
    patch(window, name, (proceed, [id]) => void (clock.clear(Number(id)) || proceed()));
  }
  if ("requestIdleCallback" in window) {
    patch(window, "requestIdleCallback", (_, [callback]) =>
      clock.set(() => (callback as IdleRequestCallback)(IDLE_DEADLINE), IDLE_MS),
    );
  }
  const Controller = AbortController;
  patch(AbortSignal, "timeout", (_, [ms]) => {
    const controller = new Controller();
    clock.set(
      () => controller.abort(new DOMException("signal timed out", "TimeoutError")),
      Number(ms),
    );
    return controller.signal;
  });
  if ("scheduler" in window) {
    patch(scheduler, "postTask", async (proceed, given) => {
      const options = given[1] as SchedulerPostTaskOptions | undefined;
      given[1] = { ...options, delay: 0 };
      await new Promise<void>((resolve) => clock.set(resolve, options?.delay ?? 0));
      return proceed();
    });
  }
  // A held request must not run out sooner on a slow machine.
  Object.defineProperty(XMLHttpRequest.prototype, "timeout", { get: () => 0, set() {} });
}

function installDate(now: () => number): void {
  const dated = new Proxy(Date, {
    construct: (native, given, subclass) =>
      Reflect.construct(native, given.length ? given : [now()], subclass),
    apply: (native) => new native(now()).toString(),
  });
  patch(Date, "now", now);
  Date.prototype.constructor = dated;
  window.Date = dated;
}

/** All callbacks that were asked for share one frame, as they do in the browser. */
function installFrames(clock: Clock, now: () => number): void {
  const waiting = new Map<number, FrameRequestCallback>();
  let lastId = 0;
  let timer: number | undefined;

  function frame(): void {
    timer = undefined;
    const time = now();
    for (const id of [...waiting.keys()]) {
      const callback = waiting.get(id);
      waiting.delete(id);
      try {
        callback?.(time);
      } catch (error) {
        reportError(error);
      }
    }
  }

  patch(window, "requestAnimationFrame", (_, [callback]) => {
    if (timer) clock.share(timer);
    timer ??= clock.set(frame, FRAME_MS);
    waiting.set(++lastId, callback as FrameRequestCallback);
    return lastId;
  });
  patch(window, "cancelAnimationFrame", (_, [id]) => void waiting.delete(id as number));
}

/** So that a tip of the day, or the jitter of a retry, is the same on every load. */
export function seedRandomNumbers(seed: number): void {
  let state = seed | 0;
  patch(Math, "random", () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    // The state fills the low bits, which a page that cuts an id from the digits relies on.
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32 + (state >>> 11) / 2 ** 53;
  });
}
