// Reporting console lines and errors, at a rate that cannot slow the page or the hub.
import type { Agent } from "../api";
import { allowance } from "../link/allowance";
import { quietly } from "../patch";
import type { Logged } from "../protocol.gen";

const BURST = 500;
const PER_SECOND = 500;

/** The line is made only if it will be sent; the others are counted. */
export function lineReporter(agent: Agent): (make: () => Omit<Logged, "kind">) => void {
  const mayReport = allowance(agent.natives.now, BURST, () => PER_SECOND);
  let busy = false; // Describing a value can log, or throw, again.
  return (make) => {
    if (busy) return;
    busy = true;
    quietly(() =>
      agent.report(
        mayReport() ? { kind: "logged", ...make() } : { kind: "lines_dropped", count: 1 },
      ),
    );
    busy = false;
  };
}
