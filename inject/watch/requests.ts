// Tells the hub what the proxy cannot see of a request: that this page made it, and what it got.
import type { Agent } from "../api";
import { Backlog } from "../attribution/backlog";
import type { Carrier } from "../attribution/carrier";
import { isAsked } from "../intercept/interest";
import { quietly } from "../patch";
import type { RequestEnded } from "../protocol.gen";
import { isProxied } from "../relay";

export interface WatchedRequest {
  /** `header` is read only if the request went through Z1: other origins may refuse it noisily. */
  answered(status: number, header: (name: string) => string | null, redirected: boolean): void;
  failed(error: string): void;
}

/**
 * Gives nothing for what is not an HTTP request, such as a `data:` URL. `parts` are objects that
 * the request is made from, which may know where they were made.
 */
export type BeginRequest = (
  method: unknown,
  url: unknown,
  parts?: unknown[],
  mode?: string,
  isAskable?: boolean,
) => WatchedRequest | undefined;

export function requestReporter(agent: Agent, carrier: Carrier): BeginRequest {
  const backlog = new Backlog(agent);
  let count = 0;

  function begin(
    method: string,
    url: URL,
    parts: unknown[],
    mode: string,
    is_askable: boolean,
  ): WatchedRequest {
    const key = ++count;
    const began = agent.natives.now();
    const proxied = url.origin === location.origin || (mode === "cors" && isProxied(url));
    const asked = is_askable && isAsked(agent, url, proxied);
    url.hash = "";
    const address = `${method} ${url}`;
    const cause = carrier.causeOf(parts);
    agent.report({
      kind: "request_started",
      key,
      method,
      url: url.href,
      proxied: proxied || asked,
      is_askable,
      age_ms: 0,
    });
    if (agent.lane?.needsLines() !== false)
      backlog.add({
        mapped: async (sources) => ({
          kind: "request_attributed",
          key,
          ...(await sources.attribute(cause, method, url)),
        }),
      });

    function end(outcome: Omit<RequestEnded, "kind" | "key" | "duration_ms">): void {
      carrier.requestEnded(address, cause, Boolean(outcome.error) || (outcome.status ?? 0) >= 400);
      const duration_ms = agent.natives.now() - began;
      agent.report({ kind: "request_ended", key, duration_ms, ...outcome });
    }

    return {
      answered: (status, header, redirected) =>
        end({
          status: status || null,
          redirected,
          capture: proxied ? captureId(header("server-timing")) : null,
          has_service_worker: Boolean(navigator.serviceWorker?.controller),
        }),
      failed: (error) => end({ error }),
    };
  }

  return (method, target, parts = [], mode = "cors", isAskable = false) =>
    quietly(() => {
      const url = new URL(String(target), document.baseURI);
      const isTheApps = url.protocol.startsWith("http") && !url.pathname.startsWith("/__devproxy/");
      return isTheApps
        ? begin(String(method).toUpperCase(), url, parts, mode, isAskable)
        : undefined;
    });
}

function captureId(serverTiming: string | null): number | null {
  const ids = [...(serverTiming ?? "").matchAll(/\bz1;desc="?(\d+)/g)];
  return Number(ids.at(-1)?.[1]) || null;
}
