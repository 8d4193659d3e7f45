// What differs between two values. Parts that both share are never entered.
import { type Members, membersOf } from "./members";
import { label } from "./to-json";

export interface Difference {
  path: string[];
  before: unknown;
  after: unknown;
}

const MAX_DEPTH = 12;
const MAX_VISITS = 20_000;

/** The first `limit` differences, and whether they are known to be all. */
export function compare(first: unknown, second: unknown, limit: number) {
  let visits = 0;

  function* differences(before: unknown, after: unknown, path: string[]): Generator<Difference> {
    if (Object.is(before, after) || ++visits > MAX_VISITS) return;
    const old = membersOf(before);
    const now = membersOf(after);
    if (!old || !now || Array.isArray(old) !== Array.isArray(now) || path.length > MAX_DEPTH) {
      if (!lookAlike(before, after)) yield { path, before, after };
    } else if (Array.isArray(old) && Array.isArray(now) && old.length !== now.length) {
      yield splice(old, now, path);
    } else {
      for (const key of changedKeys(old, now)) {
        yield* differences(Reflect.get(old, key), Reflect.get(now, key), [...path, key]);
      }
    }
  }

  /** One removed row is one difference, and not one for each row that moved up. */
  function splice(old: unknown[], now: unknown[], path: string[]): Difference {
    const same = (at: number) => differences(old.at(at), now.at(at), path).next().done;
    const shorter = Math.min(old.length, now.length);
    let [head, tail] = [0, 0];
    while (head < shorter && same(head)) head++;
    while (head + tail < shorter && same(-1 - tail)) tail++;
    const middle = (list: unknown[]) => list.slice(head, list.length - tail);
    const range = head || tail ? [`${head}:${old.length - tail}`] : [];
    return { path: [...path, ...range], before: middle(old), after: middle(now) };
  }

  const found: Difference[] = [];
  for (const difference of differences(first, second, [])) {
    if (found.length === limit) return { found, complete: false };
    found.push(difference);
  }
  return { found, complete: visits <= MAX_VISITS };
}

function changedKeys(old: Members, now: Members): string[] {
  if (Array.isArray(old) && Array.isArray(now)) {
    const changed: string[] = [];
    for (let at = 0; at < now.length; at++) if (old[at] !== now[at]) changed.push(`${at}`);
    return changed;
  }
  const changed = Object.keys(now).filter((key) => Reflect.get(old, key) !== Reflect.get(now, key));
  return [...changed, ...Object.keys(old).filter((key) => !Object.hasOwn(now, key))];
}

function lookAlike(before: unknown, after: unknown): boolean {
  return before instanceof Date && after instanceof Date && label(before) === label(after);
}
