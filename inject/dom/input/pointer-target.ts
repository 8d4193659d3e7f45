// The element that a pointer is after, followed while the page moves, scrolls and renders it anew.
import { type Match, type Obstacle, pick } from "../locate";
import { MUTATIONS } from "../tree";
import type { Action } from "./action";
import { isMoving, type Point, pointOn, reach, refusal, whyDisabled } from "./reach";

const MAX_APPROACHES = 8;

export type Locate = () => Match | Obstacle;

export interface Aim extends Match {
  point: Point;
  text: string | null;
}

export function itself(element: Element): Locate {
  return () =>
    element.isConnected ? { element, count: 1 } : () => refusal(element, "has left the page");
}

function aimAt(match: Match, point: Point): Aim {
  return { ...match, point, text: match.element.textContent };
}

export class PointerTarget {
  #approaches = 0;
  #found: Match | Obstacle | undefined;
  readonly #changes = new MutationObserver(() => this.#forget());

  constructor(
    private readonly action: Action,
    private locate: Locate,
    private readonly options: { selector?: string; mayBeDisabled?: boolean } = {},
  ) {}

  static at(action: Action, selector: string, nth: number | null, mayBeDisabled = false) {
    return new PointerTarget(action, () => pick(selector, nth), { selector, mayBeDisabled });
  }

  /** What it stands for now. A large page is searched again only if it has changed. */
  current(): Match | Obstacle {
    if (this.#found && !this.#changes.takeRecords().length) return this.#found;
    const found = this.locate();
    if (typeof found === "function") this.#forget();
    else {
      this.#found = found;
      this.#changes.observe(found.element.getRootNode(), MUTATIONS);
    }
    return found;
  }

  /**
   * Brings the pointer over it, and gives its place once the page has answered to that: what the
   * pointer has left may fold away. Refuses when it has been asked too often.
   */
  async approach(): Promise<{ before: Aim; after: Aim | null }> {
    const isFirst = !this.#approaches++;
    const before = await this.#inView(isFirst);
    if (this.#approaches > MAX_APPROACHES) {
      throw refusal(before.element, "keeps moving out from under the pointer, or being replaced");
    }
    if (isFirst && this.options.selector)
      await this.action.record(this.options.selector, before.element);
    await this.#moveTo(before.point);
    if (!this.means(before.element)) await this.#keepIfChangedByHover(before);
    return { before, after: this.inPlace() };
  }

  /** Where it is now, if a pointer can reach it without scrolling. */
  inPlace(): Aim | null {
    const match = this.current();
    if (typeof match === "function" || this.#whyDisabled(match.element)) return null;
    const point = pointOn(match.element);
    return point ? aimAt(match, point) : null;
  }

  /** The same control rendered anew, and not the next row's after this one's was deleted. */
  successorOf({ element, count, text }: Aim): Aim | null {
    const next = element.isConnected ? null : this.inPlace();
    return next?.count === count && next.text === text ? next : null;
  }

  means(element: Element): boolean {
    return (this.current() as Match).element === element;
  }

  #forget(): void {
    this.#found = undefined;
    this.#changes.disconnect();
  }

  #whyDisabled(element: Element): Obstacle | null {
    return this.options.mayBeDisabled ? null : whyDisabled(element);
  }

  async #inView(awaitsRest: boolean): Promise<Aim> {
    let hasScrolled = false;
    const attempt = (isLate: boolean): Aim | Obstacle => {
      this.#forget();
      const match = this.current();
      if (typeof match === "function") return match;
      const { element } = match;
      if (awaitsRest && !isLate && isMoving(element)) return () => refusal(element, "moves");
      hasScrolled = !pointOn(element);
      const point = this.#whyDisabled(element) ?? reach(element);
      return typeof point === "function" ? point : aimAt(match, point);
    };
    const aim = await this.action.until(attempt);
    if (!hasScrolled) return aim;
    // A header may stick, and a virtual list may give the element to another row.
    await this.action.nextFrame();
    await this.action.watch.rendered();
    return this.action.until(attempt);
  }

  async #moveTo(point: Point): Promise<void> {
    await this.action.driver.move(point);
    await this.action.watch.rendered();
  }

  /** "Following" may read "Unfollow" under the pointer. It then changes back beside it. */
  async #keepIfChangedByHover({ element, count, point }: Aim): Promise<void> {
    if (!pointOn(element)) return;
    const { width } = element.getBoundingClientRect();
    const beside = point.x > width ? point.x - width : point.x + width;
    await this.#moveTo({ x: Math.min(beside, innerWidth - 1), y: point.y });
    if (!this.means(element)) return;
    const locate = itself(element);
    this.locate = () => (element.isConnected ? { element, count } : locate());
    await this.#moveTo(point);
  }
}
