// The proxy answers socket.io's calls on another socket than the one that asks for a look.
import { watchConstructor } from "../attribution/constructors";
import { OUTSIDE_MS, type Work } from "./work";

const ACKNOWLEDGEMENT = /^43((?:\/[^,]*,)?\d+)\[/;

/** Gives a function for each look, which is told the calls that the proxy has answered. */
export function watchAcknowledgements(work: Work): (calls: string[]) => void {
  const arrived = new Set<string>();
  const arrivals = new EventTarget();
  watchConstructor("WebSocket", (socket) => {
    socket.addEventListener("message", ({ data }) => {
      const call = typeof data === "string" && ACKNOWLEDGEMENT.exec(data)?.[1];
      if (!call) return;
      arrived.add(call);
      arrivals.dispatchEvent(new Event(call));
    });
  });
  return (calls) => {
    // The socket may be a worker's, or that of a document that has gone.
    for (const call of calls) {
      if (!arrived.delete(call))
        void work.until(arrivals, [call], OUTSIDE_MS.answer).then(() => arrived.delete(call));
    }
  };
}
