import type { Code, PageFailure } from "./protocol.gen";

/** A failure with a stable code. It names the cause; the hub adds the remedy. */
export function failure(code: Code, cause: string): Error {
  return Object.assign(new Error(cause), { z1Code: code });
}

export function asPageFailure(error: unknown): PageFailure {
  const { z1Code, message } = Object(error) as { z1Code?: Code; message?: unknown };
  return { code: z1Code ?? "internal", cause: String(message ?? error) };
}
