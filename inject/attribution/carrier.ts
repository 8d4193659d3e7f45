// Carries a cause over the gaps where a stack ends: `then`, timers, and the objects that a
// library makes at once and sends later. Each carry is narrow, because a cause that is carried too
// far names the wrong component.
import type { Agent } from "../api";
import { patch, quietly } from "../patch";
import { type Cause, causeNow, currentFiber, eventTarget } from "./cause";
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
    if (quietly(() => localStorage.getItem(PROMISE_SWITCH)) !== "off") this.#followThen();
    this.#followTimers();
    this.#followObjects();
  }

  /** `parts` are the request's `Request`, `AbortSignal` or XHR. */
  causeOf(address: string, parts: unknown[]): Cause {
    const carried = this.#running ?? this.#makerOf(parts);
    return causeNow(this.agent, this.#firstAttempt(address) ?? carried);
  }

  /** axios opens its XHR at once, and sends it after a wait. */
  opened(xhr: XMLHttpRequest): void {
    const cause = causeNow(this.agent, this.#running);
    this.#makers.delete(xhr);
    // One that is sent at once needs no more than its own stack.
    queueMicrotask(() => this.#makers.set(xhr, cause));
  }

  requestEnded(address: string, cause: Cause, hasFailed: boolean): void {
    this.#turn++;
    // Always the first attempt, so that an endless retry builds no endless chain.
    const first = cause.parent?.failedAddress === address ? cause.parent : cause;
    if (hasFailed) first.failedAddress = address;
    this.#resumeAfter(hasFailed ? first : undefined);
  }

  #firstAttempt(address: string): Cause | undefined {
    return this.#failure?.failedAddress === address ? this.#failure : undefined;
  }

  /** Native `await` cannot be patched, but what it resumes runs before the next task. */
  #resumeAfter(failure: Cause | undefined): void {
    this.#failure = failure;
    if (failure) this.#endTurnSoon();
  }

  #endTurnSoon(): void {
    if (this.#isTurnEnding) return;
    this.#isTurnEnding = true;
    void (async () => {
      await this.agent.natives.nextTask();
      this.#turn++;
      this.#noted = 0;
      this.#failure = undefined;
      this.#isTurnEnding = false;
    })();
  }

  /** Only inside an effect, a render, an event handler or something carried from those. */
  #isWorthNoting(): boolean {
    if (this.#noted >= CAUSES_PER_TASK) return false;
    return Boolean(this.#running || currentFiber(this.agent) || eventTarget());
  }

  #note(depth?: number): Cause | undefined {
    if (!this.#isWorthNoting()) return undefined;
    this.#noted++;
    this.#endTurnSoon();
    return causeNow(this.agent, this.#running, depth);
  }

  #run(cause: Cause | undefined, callback: Callback, self: unknown, given: unknown[]): unknown {
    const outer = this.#running;
    this.#running = cause;
    try {
      return Reflect.apply(callback, self, given);
    } finally {
      this.#running = outer;
    }
  }

  #makerOf(parts: unknown[]): Cause | undefined {
    return parts.map((part) => this.#makers.get(part as object)).find(Boolean);
  }

  /** axios runs its interceptors in a chain of `then`, which leaves no frame of the app. */
  #followThen(): void {
    const native = Promise.prototype.then;
    const carried = (callback: unknown) => {
      if (typeof callback !== "function" || !this.#isWorthNoting()) return callback;
      // A native callback links two promises, and V8 follows that link for its async frames.
      if (isNative(callback as Callback)) return callback;
      const [cause, turn] = [this.#note(), this.#turn];
      return (value: unknown) =>
        this.#run(turn === this.#turn ? cause : undefined, callback as Callback, undefined, [
          value,
        ]);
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
        const noted = this.#note(TIMER_STACK_DEPTH);
        // Without its parent, a timer that sets itself again builds no chain.
        const cause = noted && { ...noted, parent: undefined, made: "timer" as const };
        const failure = this.#failure;
        if (cause || failure) {
          given[0] = (...values: unknown[]) => {
            this.#resumeAfter(failure);
            return this.#run(cause, callback as Callback, window, values);
          };
        }
        return proceed();
      });
    }
  }

  /** ky makes its `Request`, and RTK Query its signal, before their first `await`. */
  #followObjects(): void {
    const remember = (made: object, parts: unknown[]) => {
      const cause = this.#makerOf(parts) ?? this.#note();
      if (cause) this.#makers.set(made, cause);
    };
    watchConstructor("Request", (request, [input, init]) =>
      remember(request, [input, (init as RequestInit | undefined)?.signal]),
    );
    watchConstructor("AbortController", ({ signal }) => {
      const cause = this.#note();
      if (cause) this.#makers.set(signal, { ...cause, made: "signal" });
    });
    patch(Request.prototype, "clone", (proceed, _given, request) => {
      const clone = proceed();
      remember(clone, [request]);
      return clone;
    });
  }
}

const textOf = Function.prototype.toString;

function isNative(callback: Callback): boolean {
  return callback.name === "" && textOf.call(callback).includes("[native code]");
}
