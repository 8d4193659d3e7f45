// What a lane's page has begun and not finished, other than its requests and its timers.
import type { Natives } from "../natives";
import { patch } from "../patch";

/** Nothing tells when a worker or a socket's server has finished, so they are given real time. */
export const OUTSIDE_MS = { answer: 1000, start: 400, quiet: 150 };

export class Work {
  /** Grows with each thing that the page does. */
  activity = 0;
  /** Whether a reply may never end, so that reading a body is no work to wait for. */
  hasEndlessReply = false;
  readonly #open = new Set<Promise<unknown>>();
  readonly #bodies = new Set<Promise<unknown>>();

  constructor(private readonly natives: Pick<Natives, "sleep" | "setTimeout" | "clearTimeout">) {}

  /** The page gets the promise that this gives, so a rejection that it ignores stays unhandled. */
  async track<T>(work: Promise<T>, isBody = false): Promise<T> {
    const open = isBody ? this.#bodies : this.#open;
    this.activity++;
    open.add(work);
    try {
      return await work;
    } finally {
      this.activity++;
      open.delete(work);
    }
  }

  atMost(work: Promise<unknown>, ms: number): Promise<unknown> {
    return this.track(Promise.race([work.catch(() => {}), this.natives.sleep(ms)]));
  }

  /** Until one of these events. */
  until(target: EventTarget, types: string[], mostMs?: number): Promise<boolean> {
    return this.track(
      new Promise((resolve) => {
        for (const type of types)
          target.addEventListener(type, () => resolve(true), { once: true });
        if (mostMs) this.natives.setTimeout(() => resolve(false), mostMs);
      }),
    );
  }

  /** What is still open after `mostMs` is not waited for again. */
  async finished(mostMs: number): Promise<void> {
    await this.#outlast(this.#open, mostMs);
    await this.#outlast(this.#bodies, this.hasEndlessReply ? OUTSIDE_MS.quiet : mostMs);
  }

  async #outlast(open: Set<Promise<unknown>>, mostMs: number): Promise<void> {
    if (!open.size) return;
    const awaited = [...open];
    let timer = 0;
    await new Promise((resolve) => {
      timer = this.natives.setTimeout(resolve, mostMs);
      Promise.allSettled(awaited).then(resolve);
    });
    this.natives.clearTimeout(timer);
    for (const each of awaited) open.delete(each);
  }
}

/** The methods whose promises the browser fulfils by itself. An empty list stands for all. */
const PROMISING: Record<string, string[]> = {
  SubtleCrypto: [],
  Cache: [],
  CacheStorage: [],
  StorageManager: [],
  CookieStore: ["get", "getAll", "set", "delete"],
  Blob: ["text", "arrayBuffer", "bytes"],
  IDBFactory: ["databases"],
  ServiceWorkerContainer: ["getRegistration", "getRegistrations"],
  Permissions: ["query"],
};

// biome-ignore lint/suspicious/noExplicitAny: the browser's classes, some of which it may lack
const globals = window as any;

export function watchWork(work: Work): void {
  // biome-ignore lint/suspicious/noExplicitAny: as above
  function follow(owner: any, names: string[], isBody = false): void {
    for (const name of names.length ? names : Object.keys(owner ?? {})) {
      if (typeof owner?.[name] !== "function") continue;
      patch(owner, name, (proceed: () => Promise<unknown>) => work.track(proceed(), isBody));
    }
  }
  for (const [name, methods] of Object.entries(PROMISING))
    follow(globals[name]?.prototype, methods);
  follow(WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]);
  for (const { prototype } of [Request, Response]) {
    follow(prototype, ["json", "text", "blob", "arrayBuffer", "bytes", "formData"], true);
  }
  watchStreamedBodies(work);
  watchEventfulWork(work);
  // Schedulers, such as React's, post a message to themselves for each task.
  for (const owner of [MessagePort.prototype, globals]) {
    patch(owner, "postMessage", (proceed: () => void) => {
      work.activity++;
      proceed();
    });
  }
}

/** The page may pipe the stream anywhere, so a copy tells when all of it has come. */
function watchStreamedBodies(work: Work): void {
  const { get } = Object.getOwnPropertyDescriptor(Response.prototype, "body") ?? {};
  const { clone } = Response.prototype;
  const seen = new WeakSet<Response>();
  Object.defineProperty(Response.prototype, "body", {
    get(this: Response) {
      // With a copy, cancelling a stream would wait for its end.
      const hasAnEnd = this.headers.has("content-length") && !work.hasEndlessReply;
      if (this.url && hasAnEnd && !seen.has(this) && !this.bodyUsed) {
        clone
          .call(this)
          .arrayBuffer()
          .catch(() => {});
      }
      seen.add(this);
      return get?.call(this);
    },
  });
}

function watchEventfulWork(work: Work): void {
  function follow<T extends EventTarget>(made: T, ...ends: string[]): T {
    void work.until(made, ends);
    return made;
  }
  for (const name of ["open", "deleteDatabase"] as const) {
    patch(IDBFactory.prototype, name, (proceed) =>
      follow(proceed(), "success", "error", "blocked"),
    );
  }
  patch(IDBDatabase.prototype, "transaction", (proceed) => follow(proceed(), "complete", "abort"));
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"] as const) {
    patch(FileReader.prototype, name, (proceed, _, reader) => {
      proceed();
      follow(reader, "loadend");
    });
  }
  if (!("startViewTransition" in document)) return;
  patch(Document.prototype, "startViewTransition", (proceed) => {
    const transition = proceed();
    // Its update may wait for a reply.
    void work.atMost(transition.updateCallbackDone, OUTSIDE_MS.answer);
    return transition;
  });
}
