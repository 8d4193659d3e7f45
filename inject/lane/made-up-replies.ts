// Notes what the app looks for, and does not find, in a reply that the sweep has made up. An app
// that rejects such a reply shows its failure, which must not be taken for its success.
import { patch } from "../patch";

/** As in z1py/sweep/traffic/recording.py. */
const HEADER = "z1-made-up";
const ENDING = /\t \t\n?$/;
const BODY = "a body";
/** What the language and libraries probe any object for, and what only a failure has. */
const MAY_BE_ABSENT = /^([_$@].*|then|toJSON|length|nodeType|is[A-Z].*|\d+|.*[eE]rrors?|message)$/;
const OF_PROTOCOLS = /^(extensions|hasNext|incremental|payload|path|meta|context|redirect)$/;

export interface UseOfReplies {
  missed: Set<string>;
  hasFound: boolean;
}

export function watchMadeUpReplies(use: UseOfReplies): void {
  const { missed } = use;
  const parse = JSON.parse;
  const watchers = new WeakMap<object, object>();
  const handler: ProxyHandler<object> = {
    get(target, key, receiver) {
      const value = Reflect.get(target, key, receiver);
      if (typeof key === "string" && !(key in target)) {
        const isTrpcsProbe = key === "type" && Object.keys(target).join() === "data";
        if (!(MAY_BE_ABSENT.test(key) || OF_PROTOCOLS.test(key) || isTrpcsProbe)) missed.add(key);
      }
      use.hasFound ||= Object.hasOwn(target, key);
      // A proxy must give a frozen object's own values.
      return Object.isFrozen(target) ? value : watched(value);
    },
  };

  function watched(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    const watcher = watchers.get(value) ?? new Proxy(value, handler);
    watchers.set(value, watcher).set(watcher, watcher);
    return watcher;
  }

  patch(JSON, "parse", (proceed, [text]) => {
    if (text === "") missed.add(BODY);
    return typeof text === "string" && ENDING.test(text.slice(-4)) ? watched(proceed()) : proceed();
  });
  patch(Response.prototype, "json", (proceed, _given, reply) => {
    if (!reply.headers.has(HEADER)) return proceed();
    if (reply.status === 204) missed.add(BODY);
    return reply.text().then((text) => watched(parse(text)));
  });
}
