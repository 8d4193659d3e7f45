// One action from start to end. With trusted input it takes turns with the hub: the page answers
// with the input that it needs, and goes on when the hub has sent that to the browser.
import type { Agent, Parts } from "../../api";
import { failure } from "../../failure";
import type { Changes, Input, Target, Turn } from "../../protocol.gen";
import { type Match, type Obstacle, patiently, pick } from "../locate";
import { describe, isPassword } from "../naming";
import { stableFor } from "../stable-selector";
import type { Watch } from "../watch";
import { type Hands, trustedHands } from "./hands";
import { isMoving, type Point, reach, refusal, whyDisabled } from "./reach";

const INPUT_MS = 10_000; // The call may have been cancelled.

export interface Aim extends Match {
  point: Point;
}

export class Action {
  /** Said before the input, which may end this document. */
  did = "";
  typesPassword = false;
  readonly notes: string[] = [];
  readonly hands: Hands;
  #targets: Target[] = [];
  #turn: { give(turn: Turn): void; fail(error: unknown): void } | undefined;
  #goOn: (() => void) | undefined;

  constructor(
    readonly agent: Agent,
    readonly watch: Watch,
    readonly dialogs: Parts["dialogs"],
    hands: Hands | null,
  ) {
    this.hands = hands ?? trustedHands((input) => this.#ask(input));
  }

  /** Gives the first turn, and the end of the whole action. */
  start(work: (action: Action) => Promise<void>): [Promise<Turn>, Promise<void>] {
    const turn = this.#nextTurn();
    return [turn, this.#run(work).catch((error) => this.#turn?.fail(error))];
  }

  resume(): Promise<Turn> {
    if (!this.#goOn) throw failure("internal", "no action is waiting for input");
    const turn = this.#nextTurn();
    this.#goOn();
    return turn;
  }

  /** Waits briefly for the selector's element to pass `check`. */
  async find<T extends object>(
    selector: string,
    nth: number | null,
    check: (element: Element, isLast: boolean) => T | Obstacle,
  ): Promise<Match & T> {
    const found = await patiently<Match & T>(this.agent.natives, (isLast) => {
      const match = pick(selector, nth);
      if (typeof match === "function") return match;
      const checked = check(match.element, isLast);
      return typeof checked === "function" ? (checked as Obstacle) : { ...match, ...checked };
    });
    this.#targets.push({
      stable: stableFor(selector, found.element),
      masked: isPassword(found.element),
    });
    return found;
  }

  /** The element must be enabled, and a pointer must be able to reach it. */
  aim(selector: string, nth: number | null): Promise<Aim> {
    return this.find(selector, nth, (element, isLast) => {
      return whyDisabled(element) ?? this.pointOn(element, isLast);
    });
  }

  pointOn(element: Element, isLast: boolean): { point: Point } | Obstacle {
    if (this.hands.trusted && !isLast && isMoving(element)) return () => refusal(element, "moves");
    const point = reach(element);
    return typeof point === "function" ? point : { point };
  }

  async clickOn(element: Element): Promise<void> {
    const { point } = await patiently<{ point: Point }>(this.agent.natives, (isLast) => {
      return whyDisabled(element) ?? this.pointOn(element, isLast);
    });
    await this.hands.click(point, "left", 1);
  }

  #nextTurn(): Promise<Turn> {
    return new Promise((give, fail) => {
      this.#turn = { give, fail };
    });
  }

  async #run(work: (action: Action) => Promise<void>): Promise<void> {
    // The next document may come before a render does. With trusted input, the hub knows `did`.
    const answerAtOnce = () => this.#end(this.watch.changes());
    this.watch.begin(this.hands.trusted ? undefined : answerAtOnce);
    await this.dialogs.answerDuring(() => work(this));
    this.#end(await this.watch.settle());
  }

  #end(changes: Changes): void {
    this.#give({ changes: { ...changes, notes: [...this.notes, ...(changes.notes ?? [])] } });
  }

  #give(rest: Pick<Turn, "input" | "changes">): void {
    this.#turn?.give({
      did: this.did,
      targets: this.#targets,
      masked: this.typesPassword,
      ...rest,
    });
  }

  async #ask(input: Input): Promise<void> {
    this.dialogs.expectInput(true);
    this.#give({ input });
    await new Promise<void>((resolve, reject) => {
      this.#goOn = resolve;
      this.agent.natives.setTimeout(() => reject(failure("timeout", "no input came")), INPUT_MS);
    }).finally(() => this.dialogs.expectInput(false));
  }
}

/** `button "Edit" (3 matched)`. */
export function named({ element, count }: Match): string {
  return describe(element) + (count > 1 ? ` (${count} matched)` : "");
}
