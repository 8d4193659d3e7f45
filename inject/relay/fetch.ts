import { appAddress } from "./address";
import { mapGetter, type Relay } from "./patching";

const OPTIONS = [
  "method",
  "headers",
  "signal",
  "credentials",
  "cache",
  "redirect",
  "integrity",
  "keepalive",
  "referrer",
  "referrerPolicy",
] as const;

export function relayFetch(relay: Relay): void {
  const { fetch: native, Request, Headers } = window;

  // A Request cannot be given another URL, and its body as a stream would need HTTP/2.
  async function optionsOf(request: Request): Promise<RequestInit> {
    const body = await request.blob();
    const options = Object.fromEntries(OPTIONS.map((name) => [name, request[name]]));
    return { ...options, body: body.size ? body : null };
  }

  async function relayed(url: URL, input: RequestInfo | URL, init?: RequestInit) {
    const options = input instanceof Request ? await optionsOf(new Request(input, init)) : init;
    const headers = new Headers(options?.headers).keys();
    return native(relay.address(url, options?.credentials ?? "same-origin", headers), options);
  }

  window.fetch = new Proxy(native, {
    apply(target, self, args: Parameters<typeof fetch>) {
      const [input, init] = args;
      const request = input instanceof Request ? input : undefined;
      const url = relay.destination(request?.url ?? input);
      // The other modes ask nothing of the API, so the browser's own answer is the right one.
      return url && (init?.mode ?? request?.mode ?? "cors") === "cors"
        ? relayed(url, input, init)
        : Reflect.apply(target, self, args);
    },
  });

  const realUrl = mapGetter(Response.prototype, "url", appAddress);
  mapGetter(Response.prototype, "type", (type, response) =>
    type === "basic" && response.url !== realUrl(response) ? "cors" : type,
  );
}
