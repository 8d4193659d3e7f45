// Turns any value into JSON of a bounded size. It never throws, and says what it left out.
import { cut } from "../text";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface Limits {
  depth: number;
  /** Per array or object. */
  items: number;
  /** Per object, where that should differ from `items`. */
  keys?: number;
  /** Characters per string. */
  text: number;
  /** Characters in all, roughly. */
  budget: number;
  /** Whether to run getters; the app's own log calls must have no side effects. */
  getters: boolean;
  /** Shows a Map with plain keys as an object, so that paths and redaction go by its keys. */
  mapsAsObjects?: boolean;
}

export function toJson(root: unknown, limits: Limits): Json {
  const ancestors: object[] = [];
  let budget = limits.budget;

  function convert(value: unknown): Json {
    budget -= 4;
    if (typeof value === "string") return text(value);
    if (typeof value !== "object" || value === null) return primitive(value);
    if (ancestors.includes(value)) return "[circular]";
    ancestors.push(value);
    try {
      return label(value) ?? container(value);
    } catch (error) {
      return `[unreadable: ${Object(error).message}]`;
    } finally {
      ancestors.pop();
    }
  }

  function text(value: string): string {
    const kept = Math.max(0, Math.min(limits.text, budget));
    budget -= Math.min(kept, value.length);
    if (value.length <= kept) return value;
    // Redaction would not recognise the front half of a JWT.
    return `${cut(value, kept).replace(/\beyJ[\w.-]{0,4000}$/, "")}… (${value.length} characters)`;
  }

  function container(value: object): Json {
    const size = sizeOf(value);
    if (ancestors.length > limits.depth) return size === null ? "{…}" : `[… ${size} items]`;
    if (limits.mapsAsObjects && hasPlainKeys(value)) {
      return record(value.keys(), value.size, (key) => convert(value.get(key)));
    }
    if (size !== null) return list(value as Iterable<unknown>, size);
    const { toJSON } = value as { toJSON?: unknown };
    if (limits.getters && typeof toJSON === "function") return convert(toJSON.call(value));
    const keys = Object.keys(value);
    return record(keys, keys.length, (key) => property(value, key));
  }

  function list(items: Iterable<unknown>, size: number): Json[] {
    const converted: Json[] = [];
    for (const item of items) {
      if (converted.length >= limits.items || budget <= 0) {
        return [...converted, `… ${size - converted.length} more`];
      }
      converted.push(convert(item));
    }
    return converted;
  }

  function record<Key>(keys: Iterable<Key>, size: number, member: (key: Key) => Json): Json {
    const entries: [string, Json][] = [];
    for (const key of keys) {
      if (entries.length >= (limits.keys ?? limits.items) || budget <= 0) {
        entries.push(["…", `${size - entries.length} more`]);
        break;
      }
      entries.push([text(String(key)), member(key)]);
    }
    return Object.fromEntries(entries);
  }

  function property(owner: object, key: string): Json {
    if (!limits.getters && Object.getOwnPropertyDescriptor(owner, key)?.get) return "[getter]";
    try {
      return convert(Reflect.get(owner, key));
    } catch (error) {
      return `[threw: ${Object(error).message}]`;
    }
  }

  return convert(root);
}

function primitive(value: unknown): Json {
  if (value === undefined || value === null) return null;
  if (typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value === "function") return `[function ${value.name || "anonymous"}]`;
  return typeof value === "bigint" ? `${value}n` : String(value);
}

/** For objects that are better named than opened. */
export function label(value: object): string | undefined {
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  if (value instanceof Error) return cut(`${value.name}: ${value.message}`, 2000);
  if (value instanceof RegExp || value instanceof URL) return String(value);
  if (value instanceof Element) return `<${value.localName}${value.id && `#${value.id}`}>`;
  if (value instanceof Node) return `[${value.nodeName}]`;
  if (value instanceof Window || value instanceof Promise) return `[${value.constructor.name}]`;
  if (value instanceof Event) return `[${value.type} event]`;
  if ("nativeEvent" in value) return "[event]";
  // Opening a React element would lead through its owner into the whole fiber tree.
  if ("$$typeof" in value && "props" in value && "type" in value) {
    return `<${typeof value.type === "string" ? value.type : Object(value.type).name || "…"} />`;
  }
  return undefined;
}

export function hasPlainKeys(value: unknown): value is Map<unknown, unknown> {
  return value instanceof Map && typeof value.keys().next().value !== "object";
}

function sizeOf(value: object): number | null {
  if (value instanceof Map || value instanceof Set) return value.size;
  const { length } = value as { length?: unknown };
  return Symbol.iterator in value && typeof length === "number" ? length : null;
}
