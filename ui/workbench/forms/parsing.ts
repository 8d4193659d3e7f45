// Reads typed text without rounding any number.
import { numberIn, parseNumbersBy } from "../../companion/exact-json";
import { isObject, type Json } from "../protocol";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const DECIMAL_SEPARATOR = (0.5).toLocaleString(navigator.language).replace(/\p{Nd}/gu, "");

export interface Reading {
  /** Undefined for nothing. */
  value?: unknown;
  /** Why it cannot be sent at all. */
  flaw?: string;
}

/** Throws where it could not be sent as it is written. */
function exactNumber(written: string): number | bigint {
  const value = numberIn(written);
  const digits = (text: string) => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
  if (digits(String(value)) === digits(written)) return value;
  throw new SyntaxError(`${written} is too large or has too many digits to send exactly`);
}

function parseTyped(text: string): unknown {
  return parseNumbersBy(text.trim(), exactNumber);
}

/** What is no number stays text, for validation to name. */
export function readNumber(typed: string): Reading {
  const text = typed.trim() || undefined;
  const written = text?.replace(DECIMAL_SEPARATOR, ".") ?? "";
  try {
    return { value: NUMBER.test(written) ? exactNumber(written) : text };
  } catch (error) {
    return { value: text, flaw: `${(error as Error).message}.` };
  }
}

/** What is not JSON counts as a string. */
export function readFreely(text: string): unknown {
  try {
    return parseTyped(text);
  } catch {
    return text.trim() ? text : undefined;
  }
}

/** The arguments, or why the text holds none. */
export function parseArguments(text: string): Json | string {
  try {
    const value = text.trim() ? parseTyped(text) : {};
    return isObject(value) ? value : "The arguments must be a JSON object";
  } catch (error) {
    return `This JSON cannot be sent: ${(error as Error).message}`;
  }
}
