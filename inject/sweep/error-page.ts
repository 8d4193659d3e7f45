// The pages that frameworks show when the app has no error page of its own.
import { visibleMarks } from "./marks";

const text = (selector: string) => document.querySelector(selector)?.textContent ?? "";

const shownText = () =>
  visibleMarks()
    .map((mark) => mark.text)
    .join("");

function isSvelteKits(): boolean {
  const file = Reflect.get(document.querySelector("h1") ?? {}, "__svelte_meta")?.loc?.file;
  const isStatic = document.querySelector("body > .error > .status + .message > h1");
  return Boolean(isStatic) || /@sveltejs\/kit\/.*error\.svelte/.test(file ?? "");
}

const PAGES: Record<string, () => unknown> = {
  // Its document has this id also while the app's own error page shows in it.
  "Next.js": () =>
    document.documentElement.id === "__next_error__" &&
    /^(Application error: a|This page couldn.t load|$)/.test(shownText()),
  SvelteKit: isSvelteKits,
  Nuxt: () => /^5\d\d - .*\| Nuxt$/s.test(document.title),
  "React Router": () =>
    text("h2") === "Unexpected Application Error!" ||
    /^(Application Error!|Unhandled Thrown (Response|Error)!)$/.test(document.title),
  "TanStack Router": () => /Something went wrong!(Hide|Show) Error/.test(shownText()),
  Express: () => document.title === "Error" && document.querySelector("body > pre:only-child"),
};

export function defaultErrorPage(): string | null {
  return Object.keys(PAGES).find((name) => PAGES[name]?.()) ?? null;
}
