// A form as it is on the screen. The page draws these and nothing else, and a call's arguments are
// read from these and nothing else, so that the two cannot differ.
import type { Json } from "../protocol";
import type { Input } from "./drafts";
import type { Option } from "./options";
import { type Reading, readFreely, readNumber } from "./parsing";
import type { Fault } from "./validation";

export interface Box {
  kind: "string" | "number" | "json";
  /** Undefined while it holds nothing, not even an empty string. */
  text: string | undefined;
}

export interface Select {
  kind: "select";
  options: Option[];
  chosen: Option | undefined;
}

export interface Checks {
  kind: "checks";
  options: Option[];
  /** Undefined while it is left out. */
  chosen: Option[] | undefined;
}

export interface Group {
  kind: "group";
  members: { name: string; field: Field; input: Input }[];
  entries: { key: string; field: Field; input: Input }[];
  canAdd: boolean;
}

export interface List {
  kind: "list";
  /** Undefined while it is left out. */
  items: { field: Field; input: Input }[] | undefined;
  /** How many at its start are a tuple's, and stay in their places. */
  fixed: number;
  canAdd: boolean;
}

export interface Union {
  kind: "union";
  titles: string[];
  chosen: { title: string; field: Field } | undefined;
}

/** An object or a tuple that is left out. */
export interface Closed {
  kind: "closed";
}

export type Control = Box | Select | Checks | Group | List | Union | Closed;
/** An item of a list or a map cannot be left out, as it would leave a hole. */
export type Need = "optional" | "required" | "item";
export type Field = Control & { schema: Json; need: Need };

export function readBox({ kind, text }: Box): Reading {
  if (kind === "number") return readNumber(text ?? "");
  return { value: kind === "json" ? readFreely(text ?? "") : text };
}

/** The field's value, and the flaws for which it could not be sent as it is shown. */
export function read(whole: Control): { value: unknown; flaws: Fault[] } {
  const flaws: Fault[] = [];
  const report = (path: string[], message: string) => flaws.push({ path: path.join("."), message });

  function itemAt(field: Field, path: string[]): unknown {
    const value = valueAt(field, path);
    if (value === undefined) report(path, "This item has no value.");
    return value;
  }

  function valueAt(field: Control, path: string[]): unknown {
    switch (field.kind) {
      case "string":
      case "number":
      case "json": {
        const { value, flaw } = readBox(field);
        if (flaw) report(path, flaw);
        return value;
      }
      case "select":
        return field.chosen?.value;
      case "checks":
        return field.chosen?.map((option) => option.value);
      case "list":
        return field.items?.map((item, at) => itemAt(item.field, [...path, String(at)]));
      case "union": {
        const value = field.chosen && valueAt(field.chosen.field, path);
        // Validation would take it for the union's string.
        const isMistyped = field.chosen?.field.kind === "number" && typeof value === "string";
        if (isMistyped) report(path, "This is not a number.");
        return value;
      }
      case "group": {
        const named = new Map(
          field.members.map((m) => [m.name, valueAt(m.field, [...path, m.name])]),
        );
        for (const { key, field: entry } of field.entries) {
          if (named.has(key)) report([...path, key], "This key is there twice.");
          named.set(key, itemAt(entry, [...path, key]));
        }
        return Object.fromEntries([...named].filter(([, value]) => value !== undefined));
      }
      case "closed":
        return undefined;
    }
  }

  return { value: valueAt(whole, []), flaws };
}
