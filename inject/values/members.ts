import { hasPlainKeys, label } from "./to-json";

export type Members = unknown[] | Record<string, unknown>;

/** What a value holds, as an array or a record; null for a value that is not opened. */
export function membersOf(value: unknown): Members | null {
  if (typeof value !== "object" || value === null || label(value) !== undefined) return null;
  if (hasPlainKeys(value)) return Object.fromEntries(value);
  return value instanceof Map || value instanceof Set ? [...value] : (value as Members);
}
