// Events that wait for the lazy part to map their stacks. They go out in the order that they came.
import type { Agent, PageEvent, Parts } from "../api";

const MAX_WAITING = 4000; // They pile up while the hub is away.

export interface Unmapped {
  mapped(sources: Parts["sources"]): Promise<PageEvent>;
  /** What to report if the stack cannot be mapped. */
  plain?: PageEvent;
}

export class Backlog {
  #waiting: Unmapped[] = [];
  #isDraining = false;
  #stopHoldingAnswers: (() => void) | undefined;

  constructor(private readonly agent: Agent) {
    agent.events.addEventListener("command", (event) => {
      // What came before an eval is none of its business; other answers may show it.
      if ((event as CustomEvent).detail.name === "z1_eval") this.#stopHoldingAnswers?.();
      else this.#holdAnswers();
    });
  }

  add(item: Unmapped): void {
    if (this.#waiting.length >= MAX_WAITING) this.#giveUp();
    this.#waiting.push(item);
    // At `pagehide` the link is closed already. Listening for good would cost Firefox its bfcache.
    if (item.plain) addEventListener("beforeunload", this.#giveUp);
    if (!this.#isDraining) void this.#drain();
    this.#holdAnswers();
  }

  #holdAnswers(): void {
    if (!this.#isDraining || this.#stopHoldingAnswers) return;
    this.agent.willReport(
      new Promise<void>((resolve) => {
        this.#stopHoldingAnswers = () => {
          this.#stopHoldingAnswers = undefined;
          resolve();
        };
      }),
    );
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    await this.agent.natives.nextTask();
    while (this.#waiting.length) {
      const batch = [...this.#waiting];
      try {
        const sources = await this.agent.load("sources");
        for (const item of batch) {
          const event = await item.mapped(sources).catch(() => item.plain);
          if (item !== this.#waiting[0]) break;
          this.#waiting.shift();
          if (event) this.agent.report(event);
        }
      } catch {
        this.#giveUp();
      }
    }
    this.#isDraining = false;
    removeEventListener("beforeunload", this.#giveUp);
    this.#stopHoldingAnswers?.();
  }

  readonly #giveUp = (): void => {
    for (const { plain } of this.#waiting.splice(0)) if (plain) this.agent.report(plain);
  };
}
