// What has been typed and not yet sent. It outlasts a reload, and a switch to another session.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const PREFIX = "z1-unsent:";
/** For what the tab's storage has no room for. */
const overflow = new Map<string, unknown>();

export function keep(key: string, value: unknown): void {
  overflow.delete(key);
  sessionStorage.removeItem(PREFIX + key);
  try {
    if (value !== undefined) sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    overflow.set(key, value);
  }
}

export function kept<Value>(key: string, initial: Value): Value {
  return overflow.get(key) ?? JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null") ?? initial;
}

export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => kept(key, initial));
  return [
    value,
    (next) => {
      keep(key, next);
      setValue(next);
    },
  ];
}

/** A ref for the element around fields that hold their own values. */
export function useKeptFields<Around extends HTMLElement>(key: string) {
  const around = useRef<Around>(null);
  useLayoutEffect(() => {
    const element = around.current;
    if (!element) return;
    const fields = () => [...element.querySelectorAll<HTMLInputElement>("input, textarea, select")];
    const states = kept<object[]>(key, []);
    for (const [at, field] of fields().entries()) Object.assign(field, states[at]);
    element.oninput = () =>
      keep(
        key,
        fields().map(({ value, checked }) => ({ value, checked })),
      );
  }, [key]);
  return around;
}
