// Numbers keep the digits that they were written with. Where a double would not, they are text.
import { numberIn, parseNumbersBy, raw } from "../../companion/exact-json";

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

class Written {
  constructor(readonly text: string) {}
}

export function numberOrText(written: string): number | string {
  return written.trim() && String(Number(written)) === written && Number.isFinite(Number(written))
    ? Number(written)
    : written;
}

export function looksLikeANumber(value: unknown): boolean {
  return typeof value === "number" || (typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value));
}

/** People may write `.5`, and JSON may not. */
export function withLeadingZero(typed: string): string {
  return typed.replace(/^-?(?=\.\d+(e[+-]?\d+)?$)/i, (sign) => `${sign}0`);
}

/** A number field's value, for `JSON.stringify`, which then writes the digits that were typed. */
export function asTyped(typed: string): unknown {
  const written = withLeadingZero(typed).replace(/^(-?)0+(?=\d)/, "$1");
  return JSON_NUMBER.test(written) ? raw(written) : Number(typed);
}

/** A tool's arguments. Cells and named values are shown as written; the rest is computed with. */
export function parseArguments(text: string): unknown {
  function settled(value: unknown, read: (written: string) => unknown): unknown {
    if (value instanceof Written) return read(value.text);
    if (Array.isArray(value)) return value.map((each) => settled(each, read));
    if (!value || typeof value !== "object") return value;
    const isNamed = "key" in value || "label" in value;
    const readerOf = (name: string) => {
      if (read !== Number) return read;
      if (name === "rows") return numberOrText;
      return name === "value" ? (isNamed ? numberOrText : numberIn) : read;
    };
    return Object.fromEntries(
      Object.entries(value).map(([name, each]) => [name, settled(each, readerOf(name))]),
    );
  }
  return settled(
    parseNumbersBy(text, (written) => new Written(written)),
    Number,
  );
}

/** What the user has answered, to be shown again. */
export function parseAnswer(text: string): unknown {
  return parseNumbersBy(text, numberOrText);
}
