import { cut } from "../text";
import { toJson } from "./to-json";

const MAX_LENGTH = 4000;
const LIMITS = { depth: 3, items: 20, text: 300, budget: 2000, getters: false };

/** The line that a console would show for these arguments, with those after the first marked. */
export function consoleText(values: unknown[]): string {
  const [first, ...rest] = values;
  if (!values.length) return "";
  const filled = shown(first).replace(/%[sdifoOc]/g, (directive) => {
    if (typeof first !== "string" || !rest.length) return directive;
    const value = rest.shift();
    return directive === "%c" ? "" : marked(value);
  });
  return cut([filled, ...rest.map(marked)].join(" "), MAX_LENGTH);
}

/** The hub needs the bounds to redact `log("token", x)`, and removes these two noncharacters. */
function marked(value: unknown): string {
  return value instanceof Error ? shown(value) : `\ufdd0${shown(value)}\ufdd1`;
}

function shown(value: unknown): string {
  if (typeof value === "string") return cut(value, MAX_LENGTH);
  if (value === undefined) return "undefined";
  const json = toJson(value, LIMITS);
  return typeof json === "string" ? json : JSON.stringify(json);
}
