// One action from start to end. With trusted input it takes turns with the hub: the page answers
// with the input that it needs, and goes on when the hub has sent that to the browser.
import type { Agent, Parts } from "../../api";
import { failure } from "../../failure";
import type { Input, Target, Turn } from "../../protocol.gen";
import { type Match, type Obstacle, patiently, pick } from "../locate";
import { describe, isPassword } from "../naming";
import { selectorFor } from "../stable-selector";
import type { Watch } from "../watch";
import { type Hands, trustedHands } from "./hands";
import { isMoving, type Point, reach, refusal, whyDisabled } from "./reach";

export interface Aim extends Match {
  point: Point;
}

export class Action {
  /** Said before the input, which may end this document. */
  did = "";
  readonly notes: string[] = [];
  readonly hands: Hands;
  #targets: Target[] = [];
  #turn: { give(turn: Turn): void; fail(error: unknown): void } | undefined;
  #goOn: (() => void) | undefined;

  constructor(
    readonly agent: Agent,
    readonly watch: Watch,
    readonly dialogs: Parts["dialogs"],
    hands: Hands | string[],
  ) {
    this.hands = Array.isArray(hands) ? trustedHands(hands, (input) => this.#ask(input)) : hands;
  }

  start(work: (action: Action) => Promise<void>): Promise<Turn> {
    const turn = this.#nextTurn();
    this.watch.begin();
    this.dialogs
      .answerDuring(() => work(this))
      .then(() => this.watch.settle())
      .then((changes) => {
        changes.notes = [...this.notes, ...(changes.notes ?? [])];
        this.#turn?.give({ did: this.did, targets: this.#targets, changes });
      })
      .catch((error) => this.#turn?.fail(error));
    return turn;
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
    this.#targets.push(targetOf(selector, found.element));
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

  #ask(input: Input): Promise<void> {
    this.dialogs.expectInput(true);
    this.#turn?.give({ did: this.did, targets: this.#targets, input });
    return new Promise((resolve) => {
      this.#goOn = () => {
        this.dialogs.expectInput(false);
        resolve();
      };
    });
  }
}

export function targetOf(selector: string, element: Element): Target {
  const stable = /(@|ref=)e\d+/.test(selector) ? selectorFor(element) : null;
  return { stable, masked: isPassword(element) };
}

/** `button "Edit" (3 matched)`. */
export function named({ element, count }: Match): string {
  return describe(element) + (count > 1 ? ` (${count} matched)` : "");
}
