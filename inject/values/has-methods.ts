/** Goes by `in`, because a client such as tRPC's is a proxy that has a function for any name. */
export function hasMethods(value: unknown, ...names: string[]): boolean {
  if (typeof value !== "object" && typeof value !== "function") return false;
  return names.every(
    (name) => value !== null && name in value && typeof Reflect.get(value, name) === "function",
  );
}
