// An agent writes back what it has read, and what it read was cut, redacted and made JSON.
// This puts the real values back wherever the written value only stands for them.
import { failure } from "../failure";
import { type Members, membersOf } from "./members";
import { propertyOf, rebuilt, refusePrototypeKey } from "./path";
import { toJson } from "./to-json";

const STAND_IN =
  /\[redacted\]|… \(\d+ characters\)$|^(\{…\}|\[(… \d+ items|circular|getter|(function|threw:|unreadable:) .*)\])$/s;
const MORE_ITEMS = /^… (\d+) more$/;
const MORE_KEYS = "…";
const LEAF = { depth: 0, items: 0, text: 0, budget: 0, getters: false };

export interface Restored {
  value: unknown;
  /** The paths at which a stand-in was given, and the real value stayed. */
  kept: string[];
}

export function restore(written: unknown, real: unknown, steps: string[]): Restored {
  const kept: string[] = [];

  function merge(given: unknown, existing: unknown, path: string[]): unknown {
    if (Array.isArray(given)) return list(given, existing, path);
    if (typeof given === "object" && given) return record(given as Members, existing, path);
    if (typeof given !== "string" || !STAND_IN.test(given)) return leaf(given, existing);
    if (existing === undefined) throw standsForNothing(path);
    if (typeof existing !== "function") kept.push(path.join("."));
    return existing;
  }

  function list(given: unknown[], existing: unknown, path: string[]): unknown {
    const members = membersOf(existing);
    const old = Array.isArray(members) ? members : [];
    const cutAt = given.findIndex((item) => typeof item === "string" && MORE_ITEMS.test(item));
    const cut = cutAt < 0 ? 0 : Number.parseInt(String(given[cutAt]).slice(1), 10);
    if (cut > old.length) throw standsForNothing([...path, `${cutAt}`]);
    const inPlace = given.length - Math.sign(cut) === old.length - cut;
    const byId = new Map(old.map((item) => [idOf(item), item]));
    const items = given.flatMap((item, at) => {
      if (at === cutAt) return old.slice(old.length - cut);
      // Rows may have been moved, and one row's secret must not end up in another.
      const isKnown = byId.size === old.length && idOf(item) !== undefined;
      const counterpart = isKnown ? byId.get(idOf(item)) : inPlace ? old[at] : undefined;
      return [merge(item, counterpart, [...path, `${at}`])];
    });
    if (cut) kept.push([...path, `${old.length - cut}:`].join("."));
    return old === members && areSame(items, old) ? existing : rebuilt(existing, items);
  }

  function record(given: Members, existing: unknown, path: string[]): unknown {
    const members = membersOf(existing);
    const old = members && !Array.isArray(members) ? members : {};
    const oldKeys = Object.keys(old);
    const result: Record<string, unknown> = {};
    const carry = (key: string) => Object.defineProperty(result, key, propertyOf(old, key));
    for (const [key, item] of Object.entries(given)) {
      refusePrototypeKey(key);
      if (key === MORE_KEYS) {
        const cut = Number.parseInt(String(item), 10);
        if (!(cut > 0 && cut <= oldKeys.length)) throw standsForNothing([...path, key]);
        for (const each of oldKeys.slice(-cut)) if (!Object.hasOwn(given, each)) carry(each);
        kept.push([...path, `${oldKeys.length - cut}:`].join("."));
      } else if (STAND_IN.test(key)) {
        throw standsForNothing([...path, key]);
      } else if (Object.hasOwn(old, key) && isUnread(item, old, key)) {
        carry(key);
      } else {
        result[key] = merge(item, Object.hasOwn(old, key) ? old[key] : undefined, [...path, key]);
      }
    }
    // JSON cannot say "and the functions", so leaving one out does not remove it.
    for (const key of oldKeys) {
      if (!Object.hasOwn(result, key) && typeof propertyOf(old, key).value === "function")
        carry(key);
    }
    const valuesOf = (owner: object) => oldKeys.map((key) => propertyOf(owner, key).value);
    const hasSameKeys = old === members && areSame(Object.keys(result), oldKeys);
    return hasSameKeys && areSame(valuesOf(result), valuesOf(old))
      ? existing
      : rebuilt(existing, result);
  }

  return { value: merge(written, real, steps), kept };
}

/** A Date, BigInt, NaN or DOM node was read as text. */
function leaf(given: unknown, existing: unknown): unknown {
  if (typeof existing === "string" || membersOf(existing)) return given;
  if (toJson(existing, LEAF) === given && existing !== undefined) return existing;
  if (typeof given !== "string") return given;
  if (existing instanceof Date && Date.parse(given)) return new Date(given);
  if (typeof existing === "bigint" && /^-?\d+n$/.test(given)) return BigInt(given.slice(0, -1));
  return given;
}

/** A getter that threw was read as a note, and undefined as null. */
function isUnread(given: unknown, owner: object, key: string): boolean {
  const { get, value } = propertyOf(owner, key);
  if (get) return typeof given === "string" && given.startsWith("[threw: ");
  return given === null && value === undefined;
}

function idOf(item: unknown): unknown {
  const { id } = Object(item);
  return typeof id === "number" || (typeof id === "string" && !STAND_IN.test(id)) ? id : undefined;
}

function areSame(first: unknown[], second: unknown[]): boolean {
  return first.length === second.length && first.every((item, at) => Object.is(item, second[at]));
}

function standsForNothing(path: string[]): Error {
  const place = path.join(".") || "the value";
  const cause = `${place} was cut or redacted, and it is unclear which real value it stands for`;
  return failure("invalid_argument", `${cause}; nothing was written`);
}
