// Follows the page from the start of an action until its render is over.
import type { Agent, Parts } from "../api";
import { isBusyWith } from "../frameworks";
import type { Changes } from "../protocol.gen";
import { changesBetween } from "./changes";
import { Departure } from "./departure";
import { MUTATIONS } from "./tree";
import { type Seen, Viewer } from "./visibility";

const MAX_ROUNDS = 6; // A page that never stops changing is not waited for.
const RENDER_MS = 500;
const BODY_MS = 100; // The hub has seen the body end, unless a rule is throttling it.
const LISTEN_MS = 5000;

export class Watch {
  readonly #viewer = new Viewer();
  #began: { visible: Seen | null; departure: Departure; listening: AbortController } | null = null;

  constructor(
    private readonly agent: Agent,
    private readonly dialogs: Parts["dialogs"],
  ) {}

  begin(onLeaving?: () => void): void {
    this.#began?.listening.abort();
    const listening = new AbortController();
    this.#began = {
      visible: this.#look(),
      departure: new Departure(listening.signal, onLeaving),
      listening,
    };
    this.dialogs.answerDuring(this.agent.natives.nextTask);
  }

  /** Waits for the render, and gives all that has changed since `begin`. */
  async settle(): Promise<Changes> {
    if (!this.#began) return this.rendered().then(() => ({}));
    await this.dialogs.answerDuring(() => this.rendered());
    return this.changes();
  }

  changes(): Changes {
    if (!this.#began) return {};
    const { visible, departure, listening } = this.#began;
    // A `beforeunload` listener keeps a page out of Firefox's back/forward cache.
    this.agent.natives.setTimeout(() => listening.abort(), LISTEN_MS);
    const shown = departure.navigating ? {} : changesBetween(visible, this.#look());
    return { ...shown, ...departure.take(), dialogs: this.dialogs.take() };
  }

  /** A sweep takes views of its own. */
  #look(): Seen | null {
    return this.agent.lane ? null : this.#viewer.look();
  }

  async bodiesRead(): Promise<void> {
    const { now, sleep } = this.agent.natives;
    const deadline = now() + BODY_MS;
    while (this.agent.bodiesBeingRead > 0 && now() < deadline) await sleep(1);
  }

  /** Lets queued tasks, zero timers and asked-for frames run, until a round changes nothing. */
  async rendered(): Promise<void> {
    const { now, sleep, nextTask } = this.agent.natives;
    const deadline = now() + RENDER_MS;
    let changed = false;
    const observer = new MutationObserver(() => {
      changed = true;
    });
    await nextTask();
    observer.observe(document, MUTATIONS);
    for (let round = 0; round < MAX_ROUNDS && !this.#began?.departure.navigating; round++) {
      changed = false;
      await Promise.all([sleep(0), round === 0 && cookiesRead()]);
      if (round < 2) await this.agent.pendingFrame?.();
      do await nextTask();
      while (isBusyWith(this.agent, "render") && now() < deadline);
      if (!changed || now() > deadline) break;
    }
    observer.disconnect();
  }
}

/** axios reads its XSRF cookie in this way before each request, and such reads end in order. */
function cookiesRead(): Promise<unknown> | undefined {
  return globalThis.cookieStore?.get("z1").catch(() => null);
}
