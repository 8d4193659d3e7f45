// Has the app's router leave a page and come back to it, as the browser's back button would.
import { everyLink, pathOf } from "../explore/links";
import type { Rest } from "../lane/rest";

const NOWHERE = "/z1-has-no-such-page";
const ROUTER_MS = 100;

/** Whether the page has shown something else in between. */
export async function reopenRoute(url: URL, rest: Rest): Promise<boolean> {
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

  if (pathOf(location) !== page && (await go(url.href))) return true;
  // A router with no page for unknown addresses stays where it is.
  const other = everyLink().find((each) => pathOf(each).split("?")[0] !== page.split("?")[0]);
  const nowhere = isByHash ? location.hash.replace(/\/.*/, NOWHERE) : NOWHERE;
  const hasLeft = (await go(nowhere)) || (other !== undefined && (await go(other.href)));
  await go(url.href, state);
  return hasLeft;
}
