import { appAddress } from "./address";
import { mapGetter, type Relay } from "./patching";

interface Unsent {
  url: URL;
  opened: unknown[];
  headers: [string, string][];
}

export function relayXhr(relay: Relay): void {
  const prototype = XMLHttpRequest.prototype;
  const { open, setRequestHeader, send } = prototype;
  const unsent = new WeakMap<XMLHttpRequest, Unsent>();

  prototype.open = function (this: XMLHttpRequest, ...opened: unknown[]) {
    const url = relay.destination(opened[1]);
    // Before the native call, whose readystatechange listeners may already set headers and send.
    if (url) unsent.set(this, { url, opened, headers: [] });
    else unsent.delete(this);
    Reflect.apply(open, this, opened);
  };

  prototype.setRequestHeader = function (...header) {
    setRequestHeader.apply(this, header);
    unsent.get(this)?.headers.push(header);
  };

  prototype.send = function (...args) {
    const call = unsent.get(this);
    unsent.delete(this);
    if (call && this.readyState === this.OPENED) {
      // Only now are the headers and the credentials mode final. Opening again fires no event.
      const [method, , ...rest] = call.opened;
      const names = call.headers.map(([name]) => name);
      const credentials = this.withCredentials ? "include" : "same-origin";
      Reflect.apply(open, this, [method, relay.address(call.url, credentials, names), ...rest]);
      for (const header of call.headers) setRequestHeader.apply(this, header);
    }
    send.apply(this, args);
  };

  mapGetter(prototype, "responseURL", appAddress);
}
