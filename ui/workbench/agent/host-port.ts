// The agent's own channel to the host, so that a view's message listeners see none of its traffic.
import type { Json } from "../protocol";

export interface HostPort {
  tell(message: Json): void;
  call(name: string, args: unknown): Promise<unknown>;
  onGlobals?: (globals: Json) => void;
}

export function createHostPort(parentOrigin: string): HostPort {
  const { port1: port, port2 } = new MessageChannel();
  const waiting = new Map<number, [(reply: unknown) => void, (error: Error) => void]>();
  let lastId = 0;
  const host: HostPort = {
    tell: (message) => port.postMessage(message),
    call: (name, args) =>
      new Promise((resolve, reject) => {
        // Through JSON, as a real host's would go: a Proxy cannot be posted.
        port.postMessage({ id: ++lastId, name, args: JSON.parse(JSON.stringify(args ?? {})) });
        waiting.set(lastId, [resolve, reject]);
      }),
  };
  port.onmessage = ({ data }) => {
    if (data.globals) return host.onGlobals?.(data.globals);
    const [resolve, reject] = waiting.get(data.id) ?? [];
    waiting.delete(data.id);
    if (data.error) reject?.(new Error(data.error.message));
    else resolve?.(data.reply);
  };
  parent.postMessage({ z1: "hello" }, parentOrigin, [port2]);
  return host;
}
