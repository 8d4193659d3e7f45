// The hub redacts by name and by shape. Only the page knows what is in its password inputs.
import type { Agent } from "../api";
import type { Json } from "../values/to-json";
import { view } from "../values/view";

const REDACTED = "[redacted]";

/** A function that hides each text that is, or was, the value of a password input. */
export function maskFor(agent: Agent): (json: Json) => Json {
  const inputs = document.querySelectorAll<HTMLInputElement>("input[type=password]");
  const current = [...inputs].map((input) => input.value);
  const passwords = new Set([...(agent.state?.typedPasswords ?? []), ...current]);
  passwords.delete("");

  return function mask(json: Json): Json {
    if (typeof json === "string") return passwords.has(json) ? REDACTED : json;
    if (typeof json !== "object" || json === null) return json;
    if (Array.isArray(json)) return json.map(mask);
    return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, mask(item)]));
  };
}

export function viewFor(agent: Agent): (value: unknown, budget: number) => Json {
  const mask = maskFor(agent);
  return (value, budget) => mask(view(value, budget));
}
