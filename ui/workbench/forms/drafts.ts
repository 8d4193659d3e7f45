// What has been typed for each item. It belongs to the page, so no restart can lose it.
import { savedStore } from "../store";

/**
 * What the user has put into one field, perhaps under an earlier schema. It is never sent: a form
 * is built from it, and takes only what it can show. An empty one stands for an untouched field.
 */
export interface Input {
  /** A whole value: a choice, the JSON editor's, or an earlier call's. */
  value?: unknown;
  /** A box's text, so that `-0.` and `1.10` stay as they are. */
  typed?: string;
  members?: Record<string, Input>;
  /** Those of a map. Two may have one key while it is being typed. */
  entries?: { key: string; input: Input }[];
  items?: Input[];
  /** The title of a union's branch. */
  branch?: string;
  /** These two overrule the schema on whether an empty field is there. */
  isAdded?: true;
  isLeftOut?: true;
}

export interface Draft extends Input {
  /** The raw JSON as typed; null while the form is in use. */
  text: string | null;
}

export const ADDED: Input = { isAdded: true };
export const LEFT_OUT: Input = { isLeftOut: true };
export const drafts = savedStore<Record<string, Draft>>("drafts", {});

export function setDraft(key: string, draft: Draft): void {
  drafts.patch({ [key]: draft });
}

/** Roughly what it holds, for where no schema says how to read it. */
export function contentOf({ value, typed, members, entries = [], items }: Input): unknown {
  if (items) return items.map(contentOf);
  if (!members) return value === undefined ? typed : value;
  const named = [...Object.entries(members), ...entries.map((e) => [e.key, e.input] as const)];
  const contents = named.map(([name, input]) => [name, contentOf(input)]);
  return Object.fromEntries(contents.filter(([, content]) => content !== undefined));
}
