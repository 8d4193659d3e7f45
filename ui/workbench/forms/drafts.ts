// What has been typed for each item. It belongs to the page, so no restart can lose it.
import { isObject, type Json } from "../protocol";
import { savedStore } from "../store";

export interface Draft {
  /** The last arguments that parsed. */
  value: Json;
  /** The raw JSON as typed; null while the form is in use. */
  text: string | null;
}

export const drafts = savedStore<Record<string, Draft>>("drafts", {});

export function setDraft(key: string, draft: Draft): void {
  drafts.patch({ [key]: draft });
}

export function parseExactly(text: string): unknown {
  return JSON.parse(text.trim(), (_, value, context?: { source?: string }) => {
    const digits = context?.source ?? "";
    const isRounded = /^-?\d+$/.test(digits) && !Number.isSafeInteger(value);
    if (isRounded || value === Infinity || value === -Infinity) {
      throw new SyntaxError(`${digits} is too large to send exactly`);
    }
    return value;
  });
}

/** The arguments, or why the text holds none. */
export function parseArguments(text: string): Json | string {
  try {
    const value = text.trim() ? parseExactly(text) : {};
    return isObject(value) ? value : "The arguments must be a JSON object";
  } catch (error) {
    return `This JSON cannot be sent: ${(error as Error).message}`;
  }
}
