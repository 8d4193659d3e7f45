// One action from start to end. It takes turns with the hub: the page answers with what it needs,
// which is trusted input or more time, and goes on when the hub has seen to that.
import type { Agent, Parts } from "../../api";
import { failure } from "../../failure";
import type { Changes, Input, Resume, Target, Turn } from "../../protocol.gen";
import { BRIEF_MS, type Match, type Obstacle, pauseAfter, pick } from "../locate";
import { describe } from "../naming";
import { holdsSecret } from "../secrets";
import { stableFor } from "../stable-selector";
import type { Watch } from "../watch";
import { checkedDriver, type InputDriver, trustedDriver } from "./input-driver";

const INPUT_MS = 10_000; // The call may have been cancelled.
const AFTER_WORK_MS = 1000; // For the render of what the page has just loaded.
const FRAME_MS = 100;
const LANE_PAUSE_MS = 100;

/** `isLate` once the brief wait is over. */
export type Attempt<T> = (isLate: boolean) => T | Obstacle;

export class Action {
  /** Said before the input, which may end this document. Empty while nothing has been done. */
  did = "";
  typesSecret = false;
  /** Whether a rule held one of the page's requests at the end of the last wait. */
  isHeldUp = false;
  readonly notes: string[] = [];
  readonly driver: InputDriver;
  #targets: Target[] = [];
  #turn: { give(turn: Turn): void; fail(error: unknown): void } | undefined;
  #asking: { goOn(news: Resume): void; giveUp(): void } | undefined;
  #isWaiting = false;
  #isAbandoned = false;

  constructor(
    readonly agent: Agent,
    readonly watch: Watch,
    readonly dialogs: Parts["dialogs"],
    imitated: InputDriver | null,
  ) {
    this.driver = imitated
      ? checkedDriver(imitated, () => this.checkStillWanted())
      : trustedDriver((input) => this.#askForInput(input));
  }

  /** Gives the first turn, and the end of the whole action. */
  start(work: (action: Action) => Promise<void>): [Promise<Turn>, Promise<void>] {
    const turn = this.#nextTurn();
    return [turn, this.#run(work).catch((error) => this.#turn?.fail(error))];
  }

  resume(news: Resume): Promise<Turn> {
    if (!this.#asking) throw failure("internal", "no action is waiting for input");
    const turn = this.#nextTurn();
    this.#asking.goOn(news);
    return turn;
  }

  /** Ends it before its next step. */
  abandon(): void {
    this.#isAbandoned = true;
    this.#asking?.giveUp();
  }

  checkStillWanted(): void {
    if (this.#isAbandoned) throw failure("timeout", "the action was cancelled");
  }

  /** Tries briefly, and for as long as the page is at work. Gives the last outcome. */
  async keepTrying<T extends object>(attempt: Attempt<T>): Promise<T | Obstacle> {
    const { lane, natives } = this.agent;
    // In a lane, waiting takes the page's time, which does not pass while it is at work.
    const now = lane ? () => lane.clock.elapsed : natives.now;
    const start = now();
    this.checkStillWanted();
    let [began, deadline] = [start, start + BRIEF_MS];
    let outcome = attempt(false);
    if (typeof outcome !== "function") return outcome;
    this.#isWaiting = true;
    while (typeof outcome === "function") {
      const pause = pauseAfter(now() - began);
      const { at_work, held_up } = await this.#ask({ kind: "wait" });
      this.isHeldUp = held_up;
      if (at_work) deadline = Math.max(deadline, now() + AFTER_WORK_MS);
      else if (began >= deadline) break;
      await (lane && !at_work ? lane.rest.pause(LANE_PAUSE_MS) : natives.sleep(pause));
      began = now();
      outcome = attempt(began >= start + BRIEF_MS);
    }
    // Until it has heard this, the hub may repeat the action on a page that replaces this one.
    await this.#ask({ kind: "ready" });
    this.#isWaiting = false;
    if (!this.did) this.#beginWatching();
    return typeof outcome === "function" ? outcome : this.#confirmed(attempt, outcome);
  }

  async until<T extends object>(attempt: Attempt<T>): Promise<T> {
    const outcome = await this.keepTrying(attempt);
    if (typeof outcome === "function") throw outcome();
    return outcome;
  }

  /** Waits for the selector's element to pass `check`. */
  async find<T extends object>(
    selector: string,
    nth: number | null,
    check: (element: Element) => T | Obstacle,
  ): Promise<Match & T> {
    const found = await this.until<Match & T>(() => {
      const match = pick(selector, nth);
      if (typeof match === "function") return match;
      const checked = check(match.element);
      return typeof checked === "function" ? (checked as Obstacle) : { ...match, ...checked };
    });
    await this.record(selector, found.element);
    return found;
  }

  /** For the audit trail, once for each selector and in the order given. */
  async record(selector: string, element: Element): Promise<void> {
    this.#targets.push({ stable: stableFor(selector, element), masked: holdsSecret(element) });
    // A form may close before its request is traced, and the sweep tells senders by their names.
    if (this.agent.lane?.needsLines()) await (await this.agent.load("sources")).meet(element);
  }

  /** Scroll events and intersections come with a frame, of which a hidden tab has none. */
  async nextFrame(): Promise<void> {
    const { isHidden, sleep } = this.agent.natives;
    if (this.agent.lane) await this.agent.lane.rest.pause(FRAME_MS);
    else if (!isHidden()) await Promise.race([new Promise(requestAnimationFrame), sleep(FRAME_MS)]);
  }

  /** The page has had a moment to change since the attempt. */
  #confirmed<T extends object>(attempt: Attempt<T>, earlier: T): T {
    const outcome = attempt(true);
    return typeof outcome === "function" ? earlier : outcome;
  }

  #nextTurn(): Promise<Turn> {
    return new Promise((give, fail) => {
      this.#turn = { give, fail };
    });
  }

  async #run(work: (action: Action) => Promise<void>): Promise<void> {
    this.checkStillWanted();
    this.agent.lane?.clock.beginStep();
    this.#beginWatching();
    await this.dialogs.answerDuring(() => work(this));
    this.#end(await this.watch.settle());
  }

  #beginWatching(): void {
    // The next document may come before a render does. After a turn, the hub knows `did`.
    const answerAtOnce = () => this.#isWaiting || this.#end(this.watch.changes());
    this.watch.begin(this.driver.trusted ? undefined : answerAtOnce);
  }

  #end(changes: Changes): void {
    this.#give({ changes: { ...changes, notes: [...this.notes, ...(changes.notes ?? [])] } });
  }

  #give(rest: Pick<Turn, "input" | "changes">): void {
    this.#turn?.give({ did: this.did, targets: this.#targets, masked: this.typesSecret, ...rest });
  }

  async #askForInput(input: Input): Promise<void> {
    this.dialogs.expectInput(true);
    await this.#ask(input).finally(() => this.dialogs.expectInput(false));
  }

  #ask(input: Input): Promise<Resume> {
    const { setTimeout, clearTimeout } = this.agent.natives;
    let timer: number;
    this.checkStillWanted();
    this.#give({ input });
    return new Promise<Resume>((goOn, fail) => {
      this.#asking = { goOn, giveUp: () => fail(failure("timeout", "no input came")) };
      timer = setTimeout(this.#asking.giveUp, INPUT_MS);
    }).finally(() => {
      this.#asking = undefined;
      clearTimeout(timer);
    });
  }
}

/** `button "Edit" (3 matched)`. */
export function named({ element, count }: Match): string {
  return describe(element) + (count > 1 ? ` (${count} matched)` : "");
}
