// Which calls this page asks Z1 about. Any other goes its usual way, at no cost.

import type { Agent } from "../api";
import { attempt } from "../patch";
import { mayCall } from "../policy";
import { followOffline } from "./offline";

/** So many may each keep one of the browser's six connections while a rule stalls them. */
const MAY_STALL = 2;

const given = document.currentScript?.dataset.interest;
const hasWorker = () => navigator.serviceWorker?.controller;
let stalling = 0;

export function followInterest(agent: Agent): void {
  const { settings } = agent;
  settings.interest = { stalling: [], direct: [], worker: [], ...JSON.parse(given ?? "{}") };
  followOffline(settings.interest);
  // The worker may have served this page from its cache, with the interest of long ago.
  if (hasWorker()) settings.interest?.worker.push("");
  agent.events.addEventListener("disconnect", () => {
    settings.interest = null;
  });
}

export function isAsked({ settings: { interest } }: Agent, url: URL, isProxied: boolean): boolean {
  if (!interest) return false;
  const usual = isProxied ? (stalling < MAY_STALL ? [] : interest.stalling) : interest.direct;
  return (
    names(hasWorker() ? interest.worker : usual, url) &&
    /^http/.test(url.protocol) &&
    !url.pathname.startsWith("/__devproxy/") &&
    mayCall(url) // What the page's CSP forbids is left for the browser to block.
  );
}

export function countStalling(agent: Agent, url: URL, onEnd: (ended: () => void) => unknown): void {
  if (!names(agent.settings.interest?.stalling ?? [], url)) return;
  stalling++;
  onEnd(() => stalling--);
}

function names(texts: string[], { pathname }: URL): boolean {
  return texts.some((text) =>
    (attempt(() => decodeURIComponent(pathname)) ?? pathname).includes(text),
  );
}
