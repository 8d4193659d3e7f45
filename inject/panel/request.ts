// What the panel says about a request.
import type { Request } from "./store";

export function urlOf(request: Request): string {
  return (request.origin ?? location.origin) + request.path;
}

/** What it is, where its path does not say. */
export function nameOf({ operations, name }: Request): string {
  return operations.join(", ") || (name ?? "");
}

export interface RuleSubject {
  match: string;
  graphql: string;
}

/** What a rule for requests like this one is about. Of a batch, that is the first operation. */
export function subjectOf({ method, path, operations }: Request): RuleSubject {
  return { match: `${method} ${path.split("?")[0]}`, graphql: operations[0] ?? "" };
}

export function labelOf({ match, graphql }: RuleSubject): string {
  return `${match} ${graphql}`.trim();
}

export function hasFailed(request: Request): boolean {
  return request.error !== null || (request.status ?? 0) >= 400;
}

export function isOpenStream(request: Request): boolean {
  return request.kind === "events" && request.pending;
}

export function elapsedMs(request: Request, now: number): number {
  return request.duration_ms ?? Math.max(0, now - request.startedAt);
}

export function outcomeOf(request: Request): { text: string; tone: string } {
  if (request.stalled) return { text: request.stalled, tone: "warn" };
  if (request.error === "aborted") return { text: "aborted", tone: "" };
  if (request.error) return { text: "failed", tone: "bad" };
  if (request.status === null) return { text: "pending", tone: "" };
  return { text: String(request.status), tone: hasFailed(request) ? "bad" : "good" };
}
