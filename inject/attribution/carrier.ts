// Carries a cause over the gaps where a stack ends: `then`, timers, and the objects that a
// library makes at once and sends later. Each carry is narrow, because a cause that is carried too
// far names the wrong component.
import type { Agent } from "../api";
import { runningComponent } from "../frameworks";
import { attempt, patch } from "../patch";
import { causeNow, eventTarget } from "./cause";
import type { Cause } from "./cause-record";
import { watchConstructor } from "./constructors";

const PROMISE_SWITCH = "z1.promises";
const CAUSES_PER_TASK = 300;
const TIMER_STACK_DEPTH = 11; // Z1's own frames come first, and a sweep adds more of them.

type Callback = (...given: unknown[]) => unknown;

export class Carrier {
  #running: Cause | undefined;
  /** A request that has just failed, which the app may be about to send again. */
  #failure: Cause | undefined;
  #makers = new WeakMap<object, Cause>();
  /** Counts tasks and replies, so that a `then` can tell whether its callback had to wait. */
  #turn = 0;
  #noted = 0;
  #isTurnEnding = false;

  constructor(private readonly agent: Agent) {
    if (attempt(() => localStorage.getItem(PROMISE_SWITCH)) !== "off") this.#followThen();
    this.#followTimers();
    this.#followObjects();
  }

  /** `parts` are its `Request` or XHR, and its signal, which counts least: it can be shared. */
  causeOf(parts: unknown[]): Cause {
    const putOff = this.agent.frameworks.map((probe) => probe.causeOfRequest?.()).find(Boolean);
    if (putOff) return { ...putOff };
    const [maker, signal] = parts.map((part) => this.#makers.get(part as object));
    const after = maker?.after ?? this.#failure;
    if (maker) maker.after = undefined;
    return { ...causeNow(this.agent, maker ?? this.#running ?? signal), after };
  }

  /** axios opens its XHR at once, and sends it after a wait. */
  opened(xhr: XMLHttpRequest): void {
    this.#makers.delete(xhr);
    const cause = this.causeOf([]);
    // One that is sent at once needs no more than its own stack.
    queueMicrotask(() => this.#makers.set(xhr, cause));
  }

  requestEnded(address: string, cause: Cause, hasFailed: boolean): void {
    this.#turn++;
    const { after } = cause;
    const isRetry = after?.failedAddress === address;
    // Only the first attempt is kept, so that endless failures build no endless chain.
    const first = isRetry ? after : cause;
    first.after = undefined;
    if (hasFailed) first.failedAddress = address;
    // A request that succeeds between two attempts may have renewed a token for the second.
    this.#resumeAfter(hasFailed ? first : isRetry ? undefined : after);
  }

  /** Native `await` cannot be patched, but what it resumes runs before the next task. */
  #resumeAfter(failure: Cause | undefined): void {
    this.#failure = failure;
    if (failure) this.#endTurnSoon();
  }

  async #endTurnSoon(): Promise<void> {
    if (this.#isTurnEnding) return;
    this.#isTurnEnding = true;
    await this.agent.natives.nextTask();
    this.#turn++;
    this.#noted = 0;
    this.#failure = undefined;
    this.#isTurnEnding = false;
  }

  /**
   * In an effect, a render, an event handler, or something carried from those. Also in the rest of
   * a task that made a signal or a `Request`, as routers and query libraries do before a call.
   */
  #isWorthNoting(): unknown {
    return this.#noted || this.#running || runningComponent(this.agent) || eventTarget();
  }

  #note(depth?: number): Cause | undefined {
    if (this.#noted >= CAUSES_PER_TASK || this.agent.lane?.needsLines() === false) return undefined;
    this.#noted++;
    this.#endTurnSoon();
    return causeNow(this.agent, this.#running, depth);
  }

  #run(cause: Cause | undefined, callback: Callback, given: unknown[], self?: Window): unknown {
    const outer = this.#running;
    this.#running = cause;
    try {
      return Reflect.apply(callback, self, given);
    } finally {
      this.#running = outer;
    }
  }

  /** axios runs its interceptors in a chain of `then`, which leaves no frame of the app. */
  #followThen(): void {
    const native = Promise.prototype.then;
    const carried = (callback: unknown) => {
      if (typeof callback !== "function") return callback;
      // The last link of that chain sends one request, the caller's, however long it had to wait.
      const isAxios = /dispatchRequest/.test(callback.name);
      // A native callback links two promises, and V8 follows that link for its async frames.
      if (!isAxios && (!this.#isWorthNoting() || isNative(callback as Callback))) return callback;
      const cause = isAxios ? causeNow(this.agent, this.#running) : this.#note();
      if (!cause) return callback;
      const turn = this.#turn;
      return (...given: unknown[]) =>
        this.#run(isAxios || turn === this.#turn ? cause : undefined, callback as Callback, given);
    };
    // Not a Proxy, which would cost every promise chain in the app several times as much.
    Object.assign(Promise.prototype, {
      // biome-ignore lint/suspicious/noThenProperty: this is the promise's own `then`
      then(this: unknown, onValue: unknown, onError: unknown) {
        return Reflect.apply(native, this, [carried(onValue), onError]);
      },
    });
  }

  #followTimers(): void {
    for (const name of ["setTimeout", "setInterval"] as const) {
      patch(window, name, (proceed, given) => {
        const [callback] = given;
        if (typeof callback !== "function") return proceed();
        const noted = this.#isWorthNoting() ? this.#note(TIMER_STACK_DEPTH) : undefined;
        // Without its parent, a timer that sets itself again builds no chain.
        const cause = noted && { ...noted, parent: undefined, made: "timer" as const };
        const failure = this.#failure;
        if (cause || failure) {
          given[0] = (...values: unknown[]) => {
            this.#resumeAfter(failure);
            return this.#run(cause, callback as Callback, values, window);
          };
        }
        return proceed();
      });
    }
  }

  /** ky makes its `Request`, and RTK Query its signal, before their first `await`. */
  #followObjects(): void {
    const remember = (made: object, input: unknown, init?: RequestInit) => {
      this.#noted++;
      this.#endTurnSoon();
      this.#makers.set(
        made,
        this.#makers.get(input as object) ?? this.causeOf([input, init?.signal]),
      );
    };
    watchConstructor("Request", (request, [input, init]) =>
      remember(request, input, init as RequestInit | undefined),
    );
    watchConstructor("AbortController", ({ signal }) => {
      const cause = this.#note();
      if (cause) this.#makers.set(signal, { ...cause, made: "signal" });
    });
    patch(Request.prototype, "clone", (proceed, _given, request) => {
      const clone = proceed();
      remember(clone, request);
      return clone;
    });
  }
}

function isNative(callback: Callback): boolean {
  return !callback.name && Function.prototype.toString.call(callback).includes("[native code]");
}
