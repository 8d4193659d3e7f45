// Has the app's router leave a page and come back to it, as the browser's back button would.
import type { Agent } from "../api";
import { everyLink, pathOf } from "../explore/links";
import type { Rest } from "../lane/rest";
import type { Reopened, ReopenRoute } from "../protocol.gen";
import { forgetReplies } from "./forgetting";

const NOWHERE = "/z1-has-no-such-page";
const ROUTER_MS = 100;
const WAITS_FOR_CODE = 2; // On a busy machine, Z1 may hear of the first script late.
/** Only Z1 can see when a route's lazily loaded code has come. */
const AWAITING_CODE: Reopened = { has_left: false, remembers: false, awaits_code: true };

type Steps<Result> = AsyncGenerator<Reopened, Result>;
let underWay: Steps<Reopened> | undefined;

export async function reopenRoute(agent: Agent, asked: ReopenRoute, rest: Rest): Promise<Reopened> {
  if (!(asked.goes_on && underWay)) underWay = reopening(agent, asked, rest);
  return (await underWay.next()).value;
}

async function* reopening(agent: Agent, asked: ReopenRoute, rest: Rest): Steps<Reopened> {
  const url = new URL(asked.url);
  const isByHash = /^#!?\//.test(location.hash);
  const [state, page] = [history.state, pathOf(url)];

  async function go(to: string, given: unknown): Promise<void> {
    history.replaceState(given, "", to);
    dispatchEvent(new PopStateEvent("popstate", { state: given }));
    if (isByHash) dispatchEvent(new Event("hashchange"));
    await rest.pause(ROUTER_MS);
  }

  /** Whether a part of the page has gone. */
  async function* leaveFor(to: string, given: unknown = null): Steps<boolean> {
    const before = [...document.body.querySelectorAll("*")];
    const hasLeft = () => before.some((each) => !each.isConnected);
    await go(to, given);
    for (let turn = 0; turn < WAITS_FOR_CODE && !hasLeft(); turn++) {
      yield AWAITING_CODE;
      await rest.pause(0);
    }
    return hasLeft();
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
  if (pathOf(location) !== page && (yield* leaveFor(url.href, nextEntry(state))))
    return { has_left: true, remembers: false };
  // A router with no page for unknown addresses stays where it is.
  const other = everyLink().find((each) => pathOf(each).split("?")[0] !== page.split("?")[0]);
  const nowhere = isByHash ? location.hash.replace(/\/.*/, NOWHERE) : NOWHERE;
  const hasLeft =
    (yield* leaveFor(nowhere)) ||
    (other !== undefined && (yield* leaveFor(other.href, nextEntry(state))));
  if (asked.forgets_replies) await forgetReplies(agent);
  return { has_left: hasLeft, remembers: await comeBack() };
}

/** A router that numbers its entries, as SvelteKit's does, ignores an entry with no number. */
function nextEntry(state: unknown): unknown {
  const numbers = Object.entries(state ?? {}).filter(([, each]) => typeof each === "number");
  return numbers.length ? Object.fromEntries(numbers.map(([key, each]) => [key, each + 1])) : null;
}
