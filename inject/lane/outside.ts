// Workers and sockets have clocks of their own, and do not say when they have finished.
import { watchConstructor } from "../attribution/constructors";
import type { Natives } from "../natives";
import { patch } from "../patch";
import { OUTSIDE_MS, type Work } from "./work";

/** A feed would never fall silent. */
const MOST_MESSAGES = 5;
/** An `EventSource` has no event of its own for that. */
const CLOSED = "z1:closed";

/** Gives a function for each look, which is told whether a worker's own request has had its reply. */
export function watchOutsideWork(work: Work, natives: Natives): (isDue: boolean) => void {
  const workers = new EventTarget();
  let hasAWorker = false;
  let hasHeardAWorker = false;
  const silent = new WeakSet<EventTarget>();
  const heard = new WeakMap<EventTarget, number>();

  function listen(source: EventTarget): void {
    heard.set(source, 0);
    source.addEventListener("message", () => {
      const count = (heard.get(source) ?? 0) + 1;
      heard.set(source, count);
      if (count <= MOST_MESSAGES) void work.track(natives.sleep(OUTSIDE_MS.quiet));
    });
  }

  async function expectAnswer(source: EventTarget, ms: number): Promise<void> {
    if (!heard.has(source) || silent.has(source)) return;
    if (!(await work.until(source, ["message", "error", "close"], ms))) silent.add(source);
  }

  watchConstructor("Worker", (worker) => {
    hasAWorker = true;
    listen(worker);
    void work.until(worker, ["message", "error"], OUTSIDE_MS.start);
    worker.addEventListener("message", () => {
      hasHeardAWorker = true;
      workers.dispatchEvent(new Event("message"));
    });
  });
  patch(Worker.prototype, "postMessage", (proceed, _, worker) => {
    proceed();
    void expectAnswer(worker, OUTSIDE_MS.answer);
  });
  for (const name of ["WebSocket", "EventSource"] as const) {
    watchConstructor(name, async (source, [, protocols]) => {
      if (String(protocols).startsWith("vite-")) return;
      listen(source);
      await work.until(source, ["open", "error", "close", CLOSED]);
      if (source.readyState !== source.OPEN) return;
      await work.until(source, ["message", "error", "close"], OUTSIDE_MS.quiet);
    });
  }
  patch(EventSource.prototype, "close", (proceed, _, source) => {
    proceed();
    source.dispatchEvent(new Event(CLOSED));
  });
  patch(WebSocket.prototype, "send", (proceed, _, socket) => {
    proceed();
    void expectAnswer(socket, OUTSIDE_MS.quiet);
  });
  const container = navigator.serviceWorker;
  if (container) {
    heard.set(container, 0);
    watchServiceWorker(work, () => expectAnswer(container, OUTSIDE_MS.answer));
  }

  return (isDue) => {
    if (isDue && hasAWorker && !hasHeardAWorker)
      void work.until(workers, ["message"], OUTSIDE_MS.answer);
    hasHeardAWorker = false;
  };
}

function watchServiceWorker(work: Work, expectAnswer: () => void): void {
  patch(ServiceWorker.prototype, "postMessage", (proceed) => {
    proceed();
    expectAnswer();
  });
  patch(ServiceWorkerContainer.prototype, "register", async (proceed) => {
    const registration = await work.track(proceed());
    void outlastInstalling(registration);
    return registration;
  });

  async function outlastInstalling({
    installing,
    active,
  }: ServiceWorkerRegistration): Promise<void> {
    // Beside an active worker, a new one waits for the page to close.
    const ends = ["activated", "redundant", active && "installed"];
    while (installing && !ends.includes(installing.state)) {
      await work.until(installing, ["statechange"]);
    }
  }
}
