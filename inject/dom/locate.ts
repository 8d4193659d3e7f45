// From a selector to one element, with the short wait that a render may need.
import type { Agent } from "../api";
import { failure } from "../failure";
import { shorten } from "./naming";
import { whatIsThere, whatWasNotRead } from "./near";
import { REF } from "./refs";
import { matchAll } from "./selectors";
import { isVisible } from "./tree";

export const BRIEF_MS = 1500;
const POLL_MS = 25;

export interface Match {
  element: Element;
  count: number;
}

/** Says why an attempt failed. It is a function, because only the last failure is explained. */
export type Obstacle = () => Error;

/** Tries until the attempt meets no obstacle. */
export async function patiently<T extends object>(
  agent: Agent,
  attempt: (isLast: boolean) => T | Obstacle,
  ms = BRIEF_MS,
): Promise<T> {
  const { natives } = agent;
  const deadline = natives.now() + ms;
  for (;;) {
    const began = natives.now();
    const outcome = attempt(began >= deadline);
    if (typeof outcome !== "function") return outcome;
    if (began >= deadline) throw outcome();
    await pause(agent, pauseAfter(natives.now() - began));
  }
}

/** In a lane, the page's own time passes only if it is told to. */
export async function pause({ natives, lane }: Agent, ms: number): Promise<void> {
  await Promise.all([natives.sleep(ms), lane?.rest.pause(ms)]);
}

/** A large page is left time for its own work. */
export function pauseAfter(attemptMs: number): number {
  return Math.max(POLL_MS, 2 * attemptMs);
}

export function pick(selector: string, nth: number | null): Match | Obstacle {
  const found = matchAll(selector);
  const element = nth === null ? (found.find(isVisible) ?? found[0]) : found[nth];
  if (element) return { element, count: found.length };
  return () => failure("not_found", whyMissed(selector, found.length, nth));
}

export function whyMissed(selector: string, count: number, nth: number | null): string {
  const shown = shorten(selector, 200);
  if (count) return `${shown} matches ${count}, so nth ${nth} is past the end (the first is 0)`;
  if (REF.test(selector.trim())) return `${shown} is not in the page; a ref ends with its element`;
  return `nothing matches ${shown}; ${whatIsThere(selector)}${whatWasNotRead()}`;
}
