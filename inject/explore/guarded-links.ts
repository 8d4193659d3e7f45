// Finds the links that ask before they are followed, by clicking them. A script may add that to any
// link, and the markup does not show it. The page is of no further use afterwards.
import type { LaneWatch } from "../lane/watch";
import { everyLink, pathOf } from "./links";

const DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";

export function guardedLinks(paths: string[], watch: LaneWatch): string[] {
  const wanted = new Set(paths);
  const links = everyLink().map((link) => ({ link, path: pathOf(link) }));
  const atFirst = openDialogs();
  const guarded = new Set<string>();
  for (const { link, path } of links) {
    if (!wanted.has(path)) continue;
    if (!link.isConnected) document.body.append(link); // An earlier click has replaced the page.
    const [questions, before, address] = [watch.dialogs.length, openDialogs(), location.href];
    const isTakenOver = clickInVain(link) && location.href === address;
    const hasAsked = watch.dialogs.slice(questions).some((each) => !each.startsWith("alert"));
    // One dialog serves all links, so it may be open already.
    const known = isTakenOver ? atFirst : before;
    const hasOpened = location.href === address && openDialogs().some((e) => !known.includes(e));
    if (hasAsked || hasOpened) guarded.add(path);
  }
  return [...guarded];
}

function openDialogs(): Element[] {
  return [...document.querySelectorAll(DIALOGS)].filter((each) => each.checkVisibility());
}

/** Whether a script would have stopped the browser from following it. */
function clickInVain(link: HTMLAnchorElement): boolean {
  const click = new MouseEvent("click", { bubbles: true, cancelable: true, composed: true });
  let isPrevented = false;
  click.preventDefault(); // Routers leave such a click alone.
  click.preventDefault = () => {
    isPrevented = true;
  };
  link.dispatchEvent(click);
  return isPrevented;
}
