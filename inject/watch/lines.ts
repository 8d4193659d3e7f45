// Reporting console lines and errors, at a rate that cannot slow the page or the hub.
import type { Agent } from "../api";
import { Backlog } from "../attribution/backlog";
import { causeNow } from "../attribution/cause";
import type { Component } from "../frameworks/probe";
import { allowance } from "../link/allowance";
import { attempt, quietly } from "../patch";
import type { Logged } from "../protocol.gen";

const BURST = 500;
const PER_SECOND = 500;
const STACK_DEPTH = 20;

export interface Line extends Pick<Logged, "level" | "text" | "uncaught"> {
  /** The error that the line is about; its stack says more than that of the call. */
  error: unknown;
  /** Where the browser says that it was thrown, for a value that has no stack. */
  thrownAt?: string;
  /** The framework has yet to look for an error boundary. */
  mayBeCaught?: boolean;
}

export type ReportLine = (make: () => Line) => void;

/** Gives reporters that keep one order, each with an allowance of its own. */
export function lineReporters(agent: Agent): () => ReportLine {
  const backlog = new Backlog(agent);
  let busy = false; // Describing a value can log, or throw, again.

  // When a framework throws such an error again, its components are gone.
  let undecided: { text: string; ancestry: Component[] } | undefined;

  function report({ error, thrownAt, mayBeCaught, ...line }: Line): void {
    const plain: Logged = { kind: "logged", ...line };
    const cause = causeNow(agent, undefined, STACK_DEPTH);
    const stack = attempt(() => (error as Error | undefined)?.stack);
    const thrown = typeof stack === "string" ? stack : thrownAt;
    const ancestry = agent.frameworks.flatMap((probe) => probe.ancestry?.(error) ?? []);
    if (mayBeCaught) {
      undecided = { text: line.text, ancestry };
      Object.assign(plain, {
        uncaught: false,
        is_caught: Boolean(agent.lane),
        text: line.text.replace("Uncaught", "React caught"),
      });
    } else if (line.text === undecided?.text && !ancestry.length) {
      ancestry.push(...undecided.ancestry);
      undecided = undefined;
    }
    backlog.add({
      plain,
      mapped: async (sources) => ({
        ...plain,
        ...(await sources.explain(cause, thrown, ancestry)),
      }),
    });
  }

  return () => {
    const mayReport = allowance(agent.natives.now, BURST, () => PER_SECOND);
    // The line is made only if it will be sent; the others are counted.
    return (make) => {
      if (busy) return;
      busy = true;
      quietly(() =>
        mayReport() ? report(make()) : agent.report({ kind: "lines_dropped", count: 1 }),
      );
      busy = false;
    };
  };
}
