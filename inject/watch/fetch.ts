import type { Agent } from "../api";
import { patch, quietly } from "../patch";
import type { BeginRequest } from "./requests";

/** Reads only the URL and the method: reading a `Request` would consume its body. */
export function watchFetch(agent: Agent, begin: BeginRequest): void {
  patch(window, "fetch", (proceed, [input, init]) => {
    const request = quietly(() => {
      const given = input instanceof Request ? input : { url: input, method: "GET" };
      const options = init as RequestInit | undefined;
      return begin(options?.method ?? given.method, given.url, [input, options?.signal]);
    });
    if (!request) return proceed();
    // The app gets the derived promise, so that a rejection it ignores is still unhandled.
    return proceed().then(
      (reply) => {
        quietly(() =>
          request.answered(reply.status, (n) => reply.headers.get(n), reply.redirected),
        );
        return reply;
      },
      (error: unknown) => {
        quietly(() => request.failed(error instanceof TypeError ? "network error" : "aborted"));
        throw error;
      },
    );
  });

  for (const read of ["json", "text"] as const) {
    patch(Response.prototype, read, (proceed) => {
      const body = proceed();
      agent.bodiesBeingRead++;
      return body.finally(() => agent.bodiesBeingRead--);
    });
  }
}
