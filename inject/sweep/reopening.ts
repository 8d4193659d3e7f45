// Has the app's router leave a page and come back to it, as the browser's back button would.
import { everyLink, pathOf } from "../explore/links";
import type { Rest } from "../lane/rest";
import type { Reopened, ReopenRoute } from "../protocol.gen";

const NOWHERE = "/z1-has-no-such-page";
const ROUTER_MS = 100;

export async function reopenRoute(asked: ReopenRoute, rest: Rest): Promise<Reopened> {
  const url = new URL(asked.url);
  const isByHash = /^#!?\//.test(location.hash);
  const [state, page] = [history.state, pathOf(url)];

  /** Whether a part of the page has gone. */
  async function go(to: string, given: unknown = null): Promise<boolean> {
    const before = [...document.body.querySelectorAll("*")];
    history.replaceState(given, "", to);
    dispatchEvent(new PopStateEvent("popstate", { state: given }));
    if (isByHash) dispatchEvent(new Event("hashchange"));
    await rest.pause(ROUTER_MS);
    return before.some((each) => !each.isConnected);
  }

  /** A page whose store still holds an error shows it as it mounts, until it has begun to load. */
  async function comeBack(): Promise<boolean> {
    let remembers = false;
    const observer = new MutationObserver((records) => {
      const texts = records.flatMap(({ addedNodes, removedNodes, oldValue }) => [
        oldValue,
        ...[...addedNodes, ...removedNodes].map((node) => node.textContent),
      ]);
      remembers ||= asked.messages.some((each) => texts.some((text) => text?.includes(each)));
    });
    observer.observe(document, { childList: true, subtree: true, characterDataOldValue: true });
    await go(url.href, state);
    observer.disconnect();
    return remembers;
  }

  // The failure has led elsewhere, and that page's own texts are none of this one's.
  if (pathOf(location) !== page && (await go(url.href)))
    return { has_left: true, remembers: false };
  // A router with no page for unknown addresses stays where it is.
  const other = everyLink().find((each) => pathOf(each).split("?")[0] !== page.split("?")[0]);
  const nowhere = isByHash ? location.hash.replace(/\/.*/, NOWHERE) : NOWHERE;
  const hasLeft = (await go(nowhere)) || (other !== undefined && (await go(other.href)));
  return { has_left: hasLeft, remembers: await comeBack() };
}
