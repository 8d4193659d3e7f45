// The faults as the rule form offers them. A fault that is missing here fails the type checker.
import type { AddRule } from "../protocol.gen";

export interface Field {
  name: string;
  label: string;
  kind: "number" | "text" | "json";
  initial?: string;
  placeholder?: string;
  range?: [least: number, most: number];
  required?: boolean;
}

const status: Field = { name: "status", label: "Status", kind: "number", range: [200, 599] };
const wait = { kind: "number", range: [0, 30_000] } satisfies Partial<Field>;

export const FAULTS: Record<AddRule["action"], { effect: string; fields: Field[] }> = {
  hold: { effect: "Keeps the request waiting until you release it.", fields: [] },
  delay: {
    effect: "Waits, then forwards the request.",
    fields: [
      { ...wait, name: "ms", label: "Delay (ms)", initial: "3000", required: true },
      { ...wait, name: "jitter_ms", label: "Jitter (ms)", placeholder: "0" },
    ],
  },
  respond: {
    effect: "Answers at once, without asking the server.",
    fields: [
      { ...status, initial: "500", required: true },
      { name: "body", label: "Body (JSON or text)", kind: "text", placeholder: "[]" },
    ],
  },
  fail: {
    effect: "A real network error, at once or partway through the reply.",
    fields: [{ name: "after_bytes", label: "After bytes", kind: "number", placeholder: "at once" }],
  },
  offline: { effect: "Fails the calls, and tells the page that it is offline.", fields: [] },
  expire: { effect: "Sends the request without its cookies and tokens.", fields: [] },
  drop: { effect: "Answers 503, without asking the server.", fields: [] },
  throttle: {
    effect: "Streams the real reply slowly.",
    fields: [
      {
        name: "kbps",
        label: "Speed (kbps)",
        kind: "number",
        initial: "50",
        range: [1, 100_000],
        required: true,
      },
    ],
  },
  patch: {
    effect: "Changes the real JSON reply. A null removes its key.",
    fields: [
      { ...status, placeholder: "unchanged" },
      { name: "merge", label: "Merge (JSON)", kind: "json", placeholder: '{"items": []}' },
    ],
  },
};

/** The fault's parameters from the form's texts. An empty field is left out. */
export function paramsOf(fields: Field[], typed: (name: string) => string): AddRule["params"] {
  const filled = fields.filter((field) => typed(field.name).trim());
  return Object.fromEntries(filled.map((field) => [field.name, parsed(field, typed(field.name))]));
}

function parsed(field: Field, text: string): unknown {
  if (field.kind !== "json") return field.kind === "number" ? Number(text) : text;
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${field.label} does not parse: ${(error as Error).message}`);
  }
}
