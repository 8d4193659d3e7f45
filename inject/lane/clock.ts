// The time of a lane's page. It stands still while the page works or waits for a reply, and jumps
// from timer to timer when Z1 says so. So a slow machine shows the page the same time as a fast one.
import { createClock } from "@sinonjs/fake-timers";

/** From this delay on, a timer is a wait that a user would notice. Shorter ones animate. */
const WAIT_MS = 250;
/** A clock, a carousel or a poll would go on for ever. */
const MOST_WAITS = 3;
/** Each of these takes at least twice as long as the last, so together they span two seconds. */
const MOST_HOPS = 11;
const HOPS_OF_AN_ANIMATION = 3;
/** Browsers, too, slow a page that keeps setting timers with no delay. */
const MOST_AT_ONCE = 200;
const LEAST_DELAY_MS = 4;
const READS_IN_A_MS = 1000;
const FIRST_ID = 1_000_000; // Far from the browser's own.

/** What has led to a timer. */
interface Lineage {
  step: number;
  waits: number;
  hops: number; // Since the last wait.
}

export interface Timer extends Lineage {
  id: number;
  run(): void;
  delay: number;
  repeats: boolean;
  setAt: number;
  cancel(): void;
}

export class Clock {
  step = 0;
  readonly #clock;
  readonly #start: number;
  readonly #timers = new Map<number, Timer>();
  readonly #due = new Set<Timer>();
  readonly #immediate = new Map<number, () => void>();
  #cause: Lineage = { step: 0, waits: 0, hops: 0 };
  /** Those that have been set since a timer last ran, or a step began. */
  #latest: Timer[] = [];
  #lastId = FIRST_ID;
  #setAtOnce = 0;
  #reads = 0;

  /** `track` is given the promise of each timer that has no delay, which runs by itself. */
  constructor(
    start: number,
    private readonly nextTask: () => Promise<void>,
    private readonly track: (work: Promise<unknown>) => void,
  ) {
    this.#clock = createClock(start);
    this.#start = start;
  }

  get elapsed(): number {
    return this.#clock.now - this.#start;
  }

  get temporal(): unknown {
    return this.#clock.Temporal;
  }

  /** Reading takes a little time, or a loop that waits for the clock would never end. */
  read(): number {
    return this.elapsed + Math.floor(this.#reads++ / READS_IN_A_MS);
  }

  /** Vue ignores an event that is no later than its listener. */
  nudge(): void {
    this.#reads += READS_IN_A_MS;
  }

  set(run: () => void, ms: number, repeats = false): number {
    const id = ++this.#lastId;
    if (ms <= 0 && !repeats && this.#setAtOnce++ < MOST_AT_ONCE) {
      this.#immediate.set(id, run);
      this.track(this.#runSoon(id));
      return id;
    }
    const delay = ms > 0 && !repeats ? ms : Math.max(ms, LEAST_DELAY_MS);
    const clock = this.#clock;
    const own = (repeats ? clock.setInterval : clock.setTimeout)(() => this.#due.add(timer), delay);
    const cancel = () => clock.clearTimeout(own);
    const timer = { ...this.#cause, id, run, delay, repeats, setAt: this.elapsed, cancel };
    this.#timers.set(id, timer);
    this.#latest.push(timer);
    return id;
  }

  /** Whether it was one of this clock's. */
  clear(id: number): boolean {
    const timer = this.#timers.get(id);
    timer?.cancel();
    if (timer) this.#due.delete(timer);
    return this.#timers.delete(id) || this.#immediate.delete(id);
  }

  /** For a timer that now also stands for what the running code has asked for. */
  share(id: number): void {
    const timer = this.#timers.get(id);
    if (!timer || timer.hops <= this.#cause.hops) return;
    Object.assign(timer, this.#cause, { setAt: this.elapsed });
    this.#latest.push(timer);
  }

  beginStep(): void {
    this.#cause = { step: ++this.step, waits: 0, hops: 0 };
  }

  /** Every timer may go on again for as long as a new one. */
  beginRound(): void {
    this.#cause = { step: this.step, waits: 0, hops: 0 };
    for (const timer of this.#timers.values()) Object.assign(timer, { waits: 0, hops: 0 });
  }

  /** The same, for those that the last timer has led to: it was a retry, which is worth following. */
  followLatest(): void {
    for (const timer of this.#latest) Object.assign(timer, { waits: 0, hops: 0 });
  }

  /** Moves on to the next timer that is worth it. Others that fall due on the way run once. */
  next(longest: number, isOwnOnly = false): Timer | undefined {
    if (!this.#due.size) {
      const worth = [...this.#timers.values()].filter(
        (each) => each.delay <= longest && !isSpent(each) && !(isOwnOnly && each.step < this.step),
      );
      const soonest = worth.reduce((least, each) => Math.min(least, dueAt(each)), Infinity);
      if (worth.length) this.pass(Math.max(0, soonest - this.elapsed));
    }
    return this.nextDue();
  }

  /** A quick interval polls no server. It looks at what the user has done, as htmx's does at scrolling. */
  isInTheBackground({ step, repeats, delay }: Timer): boolean {
    return step < this.step && !(repeats && delay < WAIT_MS);
  }

  pass(ms: number): void {
    this.#setAtOnce = 0;
    this.#clock.jump(ms);
  }

  nextDue(): Timer | undefined {
    return this.#due.values().next().value;
  }

  run(timer: Timer): void {
    const { step, waits, hops } = timer;
    const isWait = timer.delay >= WAIT_MS;
    this.#cause = { step, waits: waits + Number(isWait), hops: isWait ? 0 : hops + 1 };
    this.#latest = timer.repeats ? [timer] : [];
    this.#due.delete(timer);
    if (timer.repeats) Object.assign(timer, this.#cause, { setAt: this.elapsed });
    else this.#timers.delete(timer.id);
    runAsATask(timer.run);
  }

  async #runSoon(id: number): Promise<void> {
    await this.nextTask();
    const run = this.#immediate.get(id);
    this.#immediate.delete(id);
    if (run) runAsATask(run);
  }
}

/** Whether the page is worth a look after it. Between two frames of an animation, it is not. */
export function mayShowSomething({ delay, hops }: Timer): boolean {
  return delay >= WAIT_MS || hops < HOPS_OF_AN_ANIMATION;
}

function isSpent({ delay, waits, hops }: Timer): boolean {
  return delay >= WAIT_MS ? waits >= MOST_WAITS : hops >= MOST_HOPS;
}

function dueAt({ setAt, delay, hops }: Timer): number {
  return setAt + Math.max(delay, delay < WAIT_MS ? 2 ** hops : 0);
}

function runAsATask(run: () => void): void {
  try {
    run();
  } catch (error) {
    reportError(error);
  }
}
