// Watching a browser function without changing what the app sees of it.

// biome-ignore lint/suspicious/noExplicitAny: any function can be patched
type AnyFunction = (...given: any[]) => unknown;

/** A Proxy keeps the function's name, length and properties. */
export function patch<Owner, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  around: Owner[Name] extends AnyFunction
    ? (proceed: () => ReturnType<Owner[Name]>, given: unknown[], self: Owner) => unknown
    : never,
): void {
  owner[name] = new Proxy(owner[name] as AnyFunction, {
    apply: (original, self, given) =>
      around(() => Reflect.apply(original, self, given) as never, given, self),
  }) as Owner[Name];
}

/** Z1's own mistakes must never reach the app. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
