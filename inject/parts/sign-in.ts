import type { Agent, Parts } from "../api";
import { holdsSecret } from "../dom/secrets";
import { selectorFor } from "../dom/stable-selector";
import { isVisible } from "../dom/tree";
import { pathOf } from "../explore/links";

declare module "../api" {
  interface Parts {
    "sign-in": { note(password: HTMLInputElement): void };
  }
}

const NAMES = "input:is(:not([type]), [type=text], [type=email], [type=tel])";
const MOST_NAMES = 2;

export default function signIn(agent: Agent): Parts["sign-in"] {
  const passwords = new WeakSet<Element>(); // One that is shown for a moment is a text field.
  let last = "";
  return {
    note(password) {
      passwords.add(password);
      const form = password.form ?? document.body;
      const names = [...form.querySelectorAll<HTMLInputElement>(NAMES)].filter(
        (each) => each.value && isVisible(each) && !holdsSecret(each) && !passwords.has(each),
      );
      const isNew =
        password.autocomplete.includes("new-") ||
        form.querySelectorAll("[type=password]").length > 1;
      if (!password.value || isNew || names.length > MOST_NAMES) return;
      const fields = Object.fromEntries(names.map((each) => [selectorFor(each), each.value]));
      const typed = { path: pathOf(location), fields, password: selectorFor(password) };
      if (last === JSON.stringify(typed)) return;
      last = JSON.stringify(typed);
      agent.ask("sign_in_typed", typed).catch(() => {});
    },
  };
}
