import { useEffect, useState } from "react";
import { Alert } from "../controls";
import { duration } from "../format";
import type { Run } from "../runs";
import { board } from "../socket";
import { useStore } from "../store";

const TICK_MS = 100;
const SLOW_MS = 10_000;
const STDERR_LINES = 10;
const LOOKS = {
  running: ["Running", "warn"],
  done: ["OK", "good"],
  failed: ["Error", "bad"],
  cancelled: ["Cancelled", ""],
};

function useNow(ticking: boolean): number {
  const [, redraw] = useState(0);
  useEffect(() => {
    const timer = ticking ? setInterval(() => redraw(Date.now()), TICK_MS) : undefined;
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

export function Outcome({ run }: { run: Run }) {
  const { status, ms } = useStore(run.state);
  const now = useNow(status === "running");
  const [words, tone] = LOOKS[status];
  return (
    <span className="outcome">
      <span className={`tag ${tone}`}>{words}</span>
      <time>{duration(ms ?? now - run.startedAt)}</time>
    </span>
  );
}

/** Progress or, failing that, word that the server may be stuck. */
export function Waiting({ run }: { run: Run }) {
  const { progress } = useStore(run.state);
  const { output = [] } = useStore(board);
  const now = useNow(true);
  if (progress) {
    const { total, message } = progress;
    const count = total ? `${progress.progress} of ${total}` : progress.progress || "";
    return (
      <div className="progress">
        <progress
          aria-label="Progress"
          max={total || 1}
          value={total ? progress.progress : undefined}
        />
        <span>{[count, message].filter(Boolean).join(" · ")}</span>
      </div>
    );
  }
  if (now - run.startedAt < SLOW_MS) return null;
  const since = output.filter(
    (line) => line.source === "stderr" && line.at * 1000 >= run.startedAt,
  );
  const problem = {
    cause: `The server has not answered in ${SLOW_MS / 1000} s`,
    remedy: "Keep waiting, cancel the call, or restart the server.",
    stderr: since.slice(-STDERR_LINES).map((line) => line.text),
  };
  return <Alert problem={problem} tone="warn" />;
}
