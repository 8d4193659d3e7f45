// Tells the hub what the proxy cannot see of a request: that this page made it, and what it got.
import type { Agent } from "../api";
import { quietly } from "../patch";
import { isRelayed } from "../relay";

export interface WatchedRequest {
  /** `header` is read only if the request went through Z1: other origins may refuse it noisily. */
  answered(status: number, header: (name: string) => string | null, redirected: boolean): void;
  failed(error: string): void;
}

/** Gives nothing for what is not an HTTP request, such as a `data:` URL. */
export type BeginRequest = (method: unknown, url: unknown) => WatchedRequest | undefined;

export function requestReporter(agent: Agent): BeginRequest {
  let count = 0;

  function begin(method: string, url: URL): WatchedRequest {
    const key = ++count;
    const began = agent.natives.now();
    const proxied = url.origin === location.origin || isRelayed(url);
    const ending = () =>
      ({ kind: "request_ended", key, duration_ms: agent.natives.now() - began }) as const;
    url.hash = "";
    agent.report({ kind: "request_started", key, method, url: url.href, proxied, age_ms: 0 });
    return {
      answered: (status, header, redirected) =>
        agent.report({
          ...ending(),
          status: status || null,
          redirected,
          capture: proxied ? captureId(header("server-timing")) : null,
          has_service_worker: Boolean(navigator.serviceWorker?.controller),
        }),
      failed: (error) => agent.report({ ...ending(), error }),
    };
  }

  return (method, target) =>
    quietly(() => {
      const url = new URL(String(target), document.baseURI);
      const isTheApps = url.protocol.startsWith("http") && !url.pathname.startsWith("/__devproxy/");
      return isTheApps ? begin(String(method).toUpperCase(), url) : undefined;
    });
}

function captureId(serverTiming: string | null): number | null {
  const ids = [...(serverTiming ?? "").matchAll(/\bz1;desc="?(\d+)/g)];
  return Number(ids.at(-1)?.[1]) || null;
}
