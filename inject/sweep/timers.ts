// The app's pending timers, which a sweep runs early rather than wait for.
import type { Agent } from "../api";
import type { PendingTimer } from "../lane/watch";
import type { Timer } from "../protocol.gen";
import { hash } from "./hash";

const MAX_TIMERS = 100;
const LONGEST_DEBOUNCE_MS = 1500;
const SAME_MOMENT_MS = 25;

export class Timers {
  readonly #timers: Map<number, PendingTimer>;
  /** The kinds that were waited for, and then set themselves again. */
  readonly #clocks = new Set<string>();

  constructor(private readonly agent: Agent) {
    this.#timers = agent.lane?.timers ?? new Map();
  }

  /** Soonest first. */
  pending(): Timer[] {
    const now = this.agent.natives.now();
    return [...this.#timers]
      .map(([id, timer]) => ({
        id,
        kind: kindOf(timer),
        due_in_ms: timer.repeats ? timer.delay : timer.due - now,
      }))
      .sort((one, other) => one.due_in_ms - other.due_in_ms)
      .slice(0, MAX_TIMERS);
  }

  /** The debounces of lodash and RxJS read the clock, and only set a timer for the time left. */
  async fireEarly(id: number): Promise<void> {
    const timer = this.#timers.get(id);
    if (!timer) return;
    const before = new Set(this.#timers.values());
    if (!timer.repeats) clearTimeout(id);
    try {
      timer.run();
    } catch (error) {
      reportError(error); // As it would have been, had the timer run by itself.
    }
    const rest = [...this.#timers.values()].find(
      (each) => !before.has(each) && isRestOf(timer, each),
    );
    if (rest) await this.#waitOut(rest);
  }

  async #waitOut(timer: PendingTimer): Promise<void> {
    const { lane, natives } = this.agent;
    const hasHadInput = lane?.typed.size || lane?.lastPressed;
    const kind = kindOf(timer);
    if (!hasHadInput || timer.delay > LONGEST_DEBOUNCE_MS || this.#clocks.has(kind)) return;
    await natives.sleep(timer.delay + SAME_MOMENT_MS);
    if ([...this.#timers.values()].some((each) => kindOf(each) === kind)) this.#clocks.add(kind);
  }
}

function isRestOf(timer: PendingTimer, next: PendingTimer): boolean {
  // RxJS binds a new callback for each of its intervals.
  const isAlike = next.callback === timer.callback || (next.repeats && timer.repeats);
  return isAlike && next.delay < timer.delay && next.due > timer.due - SAME_MOMENT_MS;
}

/** Every `sleep()` passes a native `resolve`, so those differ only by their delay. */
function kindOf({ callback, delay }: PendingTimer): string {
  const source = String(callback);
  return source.includes("[native code]") ? `sleep ${Math.round(delay)}` : String(hash(source));
}
