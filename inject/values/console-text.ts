import { toJson } from "./to-json";

const MAX_LENGTH = 4000;
const LIMITS = { depth: 3, items: 20, text: 300, budget: 2000, getters: false };

/** The line that a console would show for these arguments. */
export function consoleText(values: unknown[]): string {
  const [first, ...rest] = values;
  if (typeof first !== "string") return values.map(shown).join(" ").slice(0, MAX_LENGTH);
  const filled = first.slice(0, MAX_LENGTH).replace(/%[sdifoOc]/g, (directive) => {
    if (!rest.length) return directive;
    const value = rest.shift();
    return directive === "%c" ? "" : shown(value);
  });
  return [filled, ...rest.map(shown)].join(" ").slice(0, MAX_LENGTH);
}

function shown(value: unknown): string {
  if (typeof value === "string") return value.slice(0, MAX_LENGTH);
  if (value === undefined) return "undefined";
  const json = toJson(value, LIMITS);
  return typeof json === "string" ? json : JSON.stringify(json);
}
