import type { Call } from "./address";

/** What the patches ask of the relay. */
export interface Relay {
  /** The URL that the app means, if calls to it are relayed. */
  destination(input: unknown): URL | undefined;
  address(url: URL, credentials: Call["credentials"], headers: Call["headers"]): string;
}

/** Changes what a property reads as. On the prototype, so that it holds for clones too. */
export function mapGetter<Owner extends object, Name extends keyof Owner>(
  prototype: Owner,
  name: Name,
  map: (value: Owner[Name], owner: Owner) => Owner[Name],
): (owner: Owner) => Owner[Name] {
  const getter = Object.getOwnPropertyDescriptor(prototype, name)?.get;
  const native = (owner: Owner) => getter?.call(owner);
  Object.defineProperty(prototype, name, {
    get() {
      return map(native(this), this);
    },
  });
  return native;
}
