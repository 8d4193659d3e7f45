// Finds the action that code belongs to after an `await`, without patching Promise.
// Each async action is awaited by a function named after its log entry. The engine lists the
// functions that await the running code in a stack trace, so the nearest such name is the parent.

const FRAME = /z1Action(\d+)/;
const STACK_DEPTH = 60;

/** Settles as `promise` does, so a rejection that the app ignores is still an unhandled one. */
export function awaitAs(
  id: number,
  promise: Promise<unknown>,
  settled: (outcome: { result: unknown } | { error: unknown }) => void,
): Promise<unknown> {
  async function awaiter() {
    try {
      const result = await promise;
      settled({ result });
      return result;
    } catch (error) {
      settled({ error });
      throw error;
    }
  }
  Object.defineProperty(awaiter, "name", { value: `z1Action${id}` });
  // Libraries put members such as `abort` on their promises.
  return Object.assign(awaiter(), promise);
}

export function awaitingId(): number {
  const limit = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", STACK_DEPTH);
  const { stack } = new Error();
  Reflect.set(Error, "stackTraceLimit", limit);
  return Number(FRAME.exec(String(stack))?.[1]);
}
