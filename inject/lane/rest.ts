// Brings a lane's page to rest, and lets its time pass.
import type { Agent } from "../api";
import { MUTATIONS } from "../dom/tree";
import { isBusyWith } from "../frameworks";
import { patch } from "../patch";
import type { PassTime, TimePassed } from "../protocol.gen";
import { type Clock, mayShowSomething } from "./clock";
import type { Work } from "./work";

const MOST_ROUNDS = 100; // A page that never stops changing is not waited for.
const MOST_FRAMES = 4;
const MOST_TIMERS = 300;
const TRANSITION_MS = 1000;
const LONGEST_FRAME_MS = 1000; // A window that is not shown may get none.
const LONGEST_RUN_OF_TASKS_MS = 1000;

export class Rest {
  /** For work that never ends. */
  mostMs = 10_000;
  /** Requests, dialogs and navigations, each of which Z1 must see before time goes on. */
  events = 0;
  #changes = 0;
  #changesAtFrame = -1;
  #step = 0;
  readonly #roots = new Set<Document | ShadowRoot>([document]);
  readonly #requestFrame = requestAnimationFrame.bind(window);
  readonly #postTask = "scheduler" in window ? scheduler.postTask.bind(scheduler) : undefined;

  constructor(
    private readonly agent: Agent,
    private readonly clock: Clock,
    private readonly work: Work,
    private readonly nextTask: () => Promise<void>,
  ) {
    const observer = new MutationObserver(() => {
      this.#changes++;
      work.activity++;
    });
    observer.observe(document, MUTATIONS);
    patch(Element.prototype, "attachShadow", (proceed) => {
      const root = proceed();
      observer.observe(root, MUTATIONS);
      this.#roots.add(root);
      return root;
    });
  }

  /** Observers of sizes and intersections, and the ends of transitions, need a real frame. */
  async rendered(): Promise<void> {
    await this.#quiet();
    // A step may scroll, which changes nothing until a frame has told the observers.
    if (this.#step !== this.clock.step) this.#changesAtFrame = -1;
    this.#step = this.clock.step;
    for (let frame = 0; frame < MOST_FRAMES; frame++) {
      if (!this.#stopAnimations() && this.#changes === this.#changesAtFrame) return;
      this.#changesAtFrame = this.#changes;
      await new Promise((resolve) => {
        this.#requestFrame(resolve);
        this.agent.natives.setTimeout(resolve, LONGEST_FRAME_MS);
      });
      await this.#quiet();
    }
  }

  /** Runs timers until one has done something that Z1 should see. */
  async passTime(asked: PassTime): Promise<TimePassed> {
    const { clock } = this;
    if (asked.begins_round) clock.beginRound();
    if (asked.follows_a_retry) clock.followLatest();
    const passed = { has_run: false, is_over: false, is_background: false };
    for (let count = 0; count < MOST_TIMERS; count++) {
      const timer = clock.next(asked.longest_ms, asked.is_for_the_step);
      if (!timer) break;
      const [events, changes, mayShow] = [this.events, this.#changes, mayShowSomething(timer)];
      Object.assign(passed, { has_run: true, is_background: clock.isInTheBackground(timer) });
      clock.run(timer);
      await this.#quiet();
      if (this.events !== events || (mayShow && this.#changes !== changes)) return passed;
    }
    return { ...passed, is_over: true };
  }

  /** For an action that waits for its element. */
  async pause(ms: number): Promise<void> {
    const { clock } = this;
    clock.pass(ms);
    for (let timer = clock.nextDue(); timer; timer = clock.nextDue()) {
      clock.run(timer);
      await this.#quiet();
    }
    await this.rendered();
  }

  async #quiet(): Promise<void> {
    const { agent, work } = this;
    const deadline = agent.natives.now() + this.mostMs;
    for (let round = 0; round < MOST_ROUNDS && agent.natives.now() < deadline; round++) {
      const before = work.activity;
      await work.finished(this.mostMs);
      await this.nextTask();
      do await this.nextTask();
      while (isBusyWith(agent, "render") && agent.natives.now() < deadline);
      if (work.activity === before) await this.#idle();
      if (work.activity === before) return;
    }
  }

  /** Nothing tells of the browser's own tasks, such as those that import a module once more. */
  async #idle(): Promise<void> {
    const lastTask = this.#postTask?.(() => {}, { priority: "background" });
    await Promise.race([lastTask, this.agent.natives.sleep(LONGEST_RUN_OF_TASKS_MS)]);
  }

  /** Fades and slides skip to their end, countdowns go on the clock, and spinners stand still. */
  #stopAnimations(): boolean {
    let hasFinished = false;
    for (const animation of [...this.#roots].flatMap((root) => root.getAnimations())) {
      const { endTime, delay = 0, duration } = animation.effect?.getComputedTiming() ?? {};
      if (animation.playState !== "running" || typeof endTime !== "number") continue;
      if (endTime <= TRANSITION_MS && animation.playbackRate) {
        animation.finish();
        hasFinished = true;
        continue;
      }
      animation.pause();
      const isEndless = endTime === Infinity;
      animation.currentTime = isEndless ? delay + Number(duration) / 2 : 0;
      const finish = () => {
        if (animation.playState === "paused") animation.finish();
        this.#changes++;
      };
      if (!isEndless) this.clock.set(finish, endTime);
    }
    return hasFinished;
  }
}
