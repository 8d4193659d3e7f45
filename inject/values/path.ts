// Dotted paths into a value. They follow own members only, so none leads to a prototype.
import { failure } from "../failure";
import { type Members, membersOf } from "./members";
import { hasPlainKeys } from "./to-json";
import { LONGEST_TEXT } from "./view";

const RANGE = /^(\d*):(\d*)$/;
const KEYS_NAMED = 15;

export interface Found {
  steps: string[];
  value: unknown;
}

/** With `toWrite`, the last step may be new, and no step may be a range. */
export function follow(root: unknown, path: string | null, toWrite = false): Found {
  let words = split(path ?? "");
  const found: Found = { steps: [], value: root };
  while (words.length) {
    const members = membersOf(found.value);
    const length = members ? wordsInKey(members, words) : 0;
    const step = words.slice(0, length || 1).join(".");
    words = words.slice(length || 1);
    refusePrototypeKey(step);
    if (members && length) found.value = read(members, step);
    else if (RANGE.test(step) && !toWrite) found.value = range(found, step);
    else if (toWrite && !words.length && canAdd(members, step)) found.value = undefined;
    else throw failure("not_found", `${placeOf(found)} has no ${step}; it ${holds(found.value)}`);
    found.steps.push(step);
  }
  return found;
}

/** A copy of `root` with one member replaced. All that is not on the path is shared. */
export function replaced(root: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value;
  const members = membersOf(root) as Members;
  const member = replaced(rest.length ? read(members, step) : undefined, rest, value);
  if (Array.isArray(members)) return rebuilt(root, Object.assign([...members], { [step]: member }));
  if (hasPlainKeys(root)) return rebuilt(root, { ...members, [step]: member });
  const properties = Reflect.ownKeys(members).map((key) => [key, propertyOf(members, key)]);
  properties.push([step, { value: member, writable: true, enumerable: true, configurable: true }]);
  return Object.create(Object.getPrototypeOf(members), Object.fromEntries(properties));
}

/** For copying a member so that a getter stays one, and a frozen owner does not lock the copy. */
export function propertyOf(owner: object, key: PropertyKey): PropertyDescriptor {
  const property = Object.getOwnPropertyDescriptor(owner, key) as PropertyDescriptor;
  return { ...property, configurable: true, ...("value" in property && { writable: true }) };
}

/** A container of the same kind as `model`, with other members. */
export function rebuilt(model: unknown, members: Members): unknown {
  if (Array.isArray(members)) {
    if (model instanceof Set) return new Set(members);
    const arePairs = model instanceof Map && members.every(Array.isArray);
    return arePairs ? new Map(members as [unknown, unknown][]) : members;
  }
  if (hasPlainKeys(model)) {
    const keys = new Map([...model.keys()].map((key) => [String(key), key]));
    const areNumbers = typeof model.keys().next().value === "number";
    const added = Object.keys(members).filter((name) => !keys.has(name));
    for (const name of added) keys.set(name, areNumbers && /^\d+$/.test(name) ? +name : name);
    const kept = [...keys].filter(([name]) => Object.hasOwn(members, name));
    return new Map(kept.map(([name, key]) => [key, members[name]]));
  }
  const isRecord = membersOf(model) === model && model && !Array.isArray(model);
  return isRecord ? Object.setPrototypeOf(members, Object.getPrototypeOf(model)) : members;
}

export function refusePrototypeKey(key: string): void {
  if (key === "__proto__") throw failure("invalid_argument", "__proto__ cannot be used as a key");
}

/** `rows[3].name` and `rows.3.name` are the same. */
function split(path: string): string[] {
  const dotted = path.trim().replace(/\[(\d+|\d*:\d*)\]|\[["']([^"']*)["']\]/g, ".$1$2");
  return dotted ? dotted.replace(/^\./, "").split(".") : [];
}

/** A key may itself hold dots, as an email address does. 0 if there is no such key. */
function wordsInKey(members: Members, words: string[]): number {
  return 1 + words.findIndex((_, at) => Object.hasOwn(members, words.slice(0, at + 1).join(".")));
}

function read(members: Members, key: string): unknown {
  try {
    return Reflect.get(members, key);
  } catch (error) {
    throw failure("script_error", `the getter ${key} threw: ${Object(error).message}`);
  }
}

function canAdd(members: Members | null, key: string): boolean {
  return Array.isArray(members) ? key === String(members.length) : members !== null;
}

function range(found: Found, step: string): unknown {
  const [from, to] = step.split(":").map((end) => (end ? Number(end) : undefined));
  const { value } = found;
  // A short text is shown whole, and a piece of it could slip past redaction.
  if (typeof value === "string" && value.length > LONGEST_TEXT) return value.slice(from, to);
  const members = membersOf(value);
  if (!members) throw failure("not_found", `${placeOf(found)} is shown whole and has no range`);
  if (Array.isArray(members)) return members.slice(from, to);
  const keys = Object.keys(members).slice(from, to);
  return Object.fromEntries(keys.map((key) => [key, read(members, key)]));
}

function placeOf({ steps }: Found): string {
  return steps.join(".") || "the value";
}

function holds(value: unknown): string {
  const members = membersOf(value);
  if (!members) return `is ${value === null || value === undefined ? value : `a ${typeof value}`}`;
  if (Array.isArray(members)) return `has ${members.length} items`;
  const keys = Object.keys(members);
  const more = keys.length > KEYS_NAMED ? ` and ${keys.length - KEYS_NAMED} more` : "";
  return `has ${keys.slice(0, KEYS_NAMED).join(", ") || "no keys"}${more}`;
}
