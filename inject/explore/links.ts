// The links that stay on the app.
import { nameOf, shorten } from "../dom/naming";
import { everyElement } from "../dom/selectors";
import { isVisible, lineage } from "../dom/tree";
import type { Link } from "../protocol.gen";
import { isOfTheApp, LAYOUT } from "../sweep/surroundings";
import { tagPathOf } from "./locators";

const MAX_LINKS = 1000;
const SENDS_A_WRITE = `:is([data-method], [data-turbo-method]):not([data-method=get i],
  [data-turbo-method=get i]), [hx-delete], [hx-post], [hx-put], [hx-patch]`;
/** All that an icon may have for a label. */
const LOOKS_DESTRUCTIVE = /(^|[\s_-])(trash|delete|remove)([\s_-]|$)/;
const FILLS_A_FRAME = "a[data-turbo-frame]:not([data-turbo-frame=_top])";
/** It asks for a part of a page, whose address may serve nothing else. */
export const ASKS_FOR_A_FRAGMENT = ["get", "post", "put", "patch", "delete"]
  .flatMap((method) => [`[hx-${method}]`, `[data-hx-${method}]`])
  .concat("[data-turbo-stream]", "[data-turbo-method]", "[up-target]", "[up-layer]")
  .concat(FILLS_A_FRAME)
  .join();

const CHOOSES_A_VIEW = /^(p|page|view|tab|screen|section|route|action|do)$/;

/** Angular's router has them in a query's place, as in `/plants;colour=red`. */
const MATRIX_PARAMETERS = /;[\w.-]+=[^/?#]*/g;

type Address = Pick<URL, "pathname" | "search" | "hash">;

export function pathOf({ pathname, search, hash }: Address): string {
  return pathname + search + (/^#!?\//.test(hash) ? hash : "");
}

const goesNowhere = (link: Element) =>
  /^(#(?!!?\/)|javascript:)/.test(link.getAttribute("href") ?? "");

/** Whether it does some work on this page, or changes only its query, as a pager's links do. */
export function actsOnThePage(link: HTMLAnchorElement): boolean {
  const [to, from] = [pathOf(link), pathOf(location)];
  const withoutQuery = (path: string) =>
    path.replace(/\?[^#]*/g, "").replace(MATRIX_PARAMETERS, "");
  const isOtherQuery = to !== from && withoutQuery(to) === withoutQuery(from);
  if (link.matches(ASKS_FOR_A_FRAGMENT)) return true;
  return goesNowhere(link) || (link.origin === location.origin && isOtherQuery);
}

/** The same for links that only give the same parameters other values, as tags and pagers do. */
export function filterOf(link: HTMLAnchorElement): string | undefined {
  const isPlain = !goesNowhere(link) && !link.matches(ASKS_FOR_A_FRAGMENT);
  const [asked, now] = [parametersOf(link), parametersOf(location)];
  const changed = [...asked].filter(([name, value]) => now.get(name) !== value);
  const isAView = changed.some(([name, value]) => CHOOSES_A_VIEW.test(name) && !Number(value));
  return isPlain && changed.length && !isAView ? `?${changed.map(([name]) => name)}` : undefined;
}

function parametersOf({ pathname, search }: Address): URLSearchParams {
  const inPath = pathname.match(MATRIX_PARAMETERS) ?? [];
  return new URLSearchParams(search + inPath.join("").replaceAll(";", "&"));
}

/** Hidden ones too, as in a menu that is shut. */
export function everyLink(): HTMLAnchorElement[] {
  const all = everyElement(
    document,
    `a[href]:not([download], [hx-get][hx-target], [hx-get][hx-swap], ${FILLS_A_FRAME})`,
  ) as HTMLAnchorElement[];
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
      selector: twin?.selector ?? (isVisible(link) ? selectorOf(link) : null),
      name: twin?.name || shorten(nameOf(link), 60),
      group: twin ? twin.group : groupOf(link),
      is_in_layout: twin?.is_in_layout || Boolean(link.closest(LAYOUT)),
      changes_data: twin?.changes_data || link.matches(SENDS_A_WRITE) || looksDestructive(link),
      is_guarded: twin?.is_guarded || isMarkedAsGuarded(link),
    });
  }
  return [...found.values()];
}

function selectorOf(link: Element): string {
  return `a[href=${JSON.stringify(link.getAttribute("href"))}]`;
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
