// The page hears that the proxy has dropped a socket some time after it has.
import { watchConstructor } from "../attribution/constructors";
import type { Natives } from "../natives";
import { OUTSIDE_MS, type Work } from "./work";

const LONGEST_MS = 10_000;

/** Gives a function that waits until the sockets with this path have closed. */
export function watchDroppedSockets(work: Work, natives: Natives): (path: string) => Promise<void> {
  const openAt = new Map<string, Set<WebSocket>>();
  watchConstructor("WebSocket", (socket) => {
    const path = new URL(socket.url).pathname;
    const open = openAt.get(path) ?? new Set();
    openAt.set(path, open);
    socket.addEventListener("open", () => open.add(socket));
    socket.addEventListener("close", () => open.delete(socket));
  });
  return async (path) => {
    const open = openAt.get(path);
    if (!open) return natives.sleep(OUTSIDE_MS.answer); // It is a worker's.
    await Promise.all([...open].map((each) => work.until(each, ["close"], LONGEST_MS)));
  };
}
