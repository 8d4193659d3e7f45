// The links that stay on the app.
import { nameOf, shorten } from "../dom/naming";
import { everyElement } from "../dom/selectors";
import { lineage } from "../dom/tree";
import type { Link } from "../protocol.gen";
import { isOfTheApp } from "../sweep/surroundings";
import { tagPathOf } from "./locators";

const MAX_LINKS = 1000;
const SENDS_A_WRITE = `:is([data-method], [data-turbo-method]):not([data-method=get i],
  [data-turbo-method=get i]), [hx-delete], [hx-post], [hx-put], [hx-patch]`;
/** All that an icon may have for a label. */
const LOOKS_DESTRUCTIVE = /(^|[\s_-])(trash|delete|remove)([\s_-]|$)/;
export const LAYOUT = "nav, [role=navigation], header, [role=banner], footer, aside";

type Address = Pick<URL, "pathname" | "search" | "hash">;

export function pathOf({ pathname, search, hash }: Address): string {
  return pathname + search + (/^#!?\//.test(hash) ? hash : "");
}

const goesNowhere = (link: Element) =>
  /^(#(?!!?\/)|javascript:)/.test(link.getAttribute("href") ?? "");

/** Whether it does some work on this page, or changes only its query, as a pager's links do. */
export function actsOnThePage(link: HTMLAnchorElement): boolean {
  const [to, from] = [pathOf(link), pathOf(location)];
  const withoutQuery = (path: string) => path.replace(/\?[^#]*/g, "");
  const isOtherQuery = to !== from && withoutQuery(to) === withoutQuery(from);
  return goesNowhere(link) || (link.origin === location.origin && isOtherQuery);
}

/** Hidden ones too, as in a menu that is shut. */
export function everyLink(): HTMLAnchorElement[] {
  const all = everyElement(document, "a[href]:not([download])") as HTMLAnchorElement[];
  return all.filter(
    (link) =>
      link.origin === location.origin && !goesNowhere(link) && lineage(link).every(isOfTheApp),
  );
}

export function links(): Link[] {
  const found = new Map<string, Link>();
  for (const link of everyLink()) {
    const path = pathOf(link);
    const twin = found.get(path);
    if (!twin && found.size >= MAX_LINKS) continue;
    found.set(path, {
      path,
      name: twin?.name || shorten(nameOf(link), 60),
      group: twin ? twin.group : groupOf(link),
      changes_data: twin?.changes_data || link.matches(SENDS_A_WRITE) || looksDestructive(link),
      is_guarded: twin?.is_guarded || isMarkedAsGuarded(link),
    });
  }
  return [...found.values()];
}

function groupOf(link: Element): string | null {
  return link.closest("nav, [role=navigation], [role=tablist]") ? null : tagPathOf(link);
}

function looksDestructive(link: Element): boolean {
  const parts = link.textContent?.trim() ? [] : [link, ...link.querySelectorAll("[class]")];
  return parts.some((each) => LOOKS_DESTRUCTIVE.test(each.getAttribute("class") ?? ""));
}

function isMarkedAsGuarded(link: Element): boolean {
  return [...link.attributes].some(
    ({ name, value }) => name.includes("confirm") || (name === "onclick" && /confirm/i.test(value)),
  );
}
