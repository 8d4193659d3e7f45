// React 19 and routers tell only the console of an error that they have taken.
import { patch } from "../patch";

const TAKEN_BY_A_BOUNDARY = /error boundary you provided/;
const OF_THE_ENGINE = /^(Type|Range|Reference)Error$/;

export function watchCaughtErrors(report: (prefix: string, error: Error) => void): void {
  patch(console, "error", (proceed, values) => {
    const error = values.find((each) => each instanceof Error);
    const isReacts = values.some((e) => typeof e === "string" && TAKEN_BY_A_BOUNDARY.test(e));
    if (error && (isReacts || OF_THE_ENGINE.test(error.name)))
      report(isReacts ? "Uncaught" : "Logged", error);
    return proceed();
  });
}
