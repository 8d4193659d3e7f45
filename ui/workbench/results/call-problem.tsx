// Why a call has failed, with a button for what the user can do about it here.
import { Alert, OpenButton } from "../controls";
import { LongText } from "../json-tree";
import type { Problem } from "../protocol";
import { ask, board } from "../socket";
import { useStore } from "../store";

export function CallProblem({ problem }: { problem: Problem }) {
  const { client } = useStore(board);
  const { pages = [], revision } = problem;
  const choose = (chosen: string) => ask({ do: "set_revision", revision: chosen }).catch(() => {});
  return (
    <>
      <Alert problem={problem}>
        {revision && (
          <button
            type="button"
            className="primary"
            disabled={client?.revision === revision}
            onClick={() => choose(revision)}
          >
            {client?.revision === revision ? "Using" : "Use"} {revision}
          </button>
        )}
      </Alert>
      {[...pages.entries()].map(([place, { message, url }]) => (
        <div key={place} className="alert alert-line warn">
          <p>
            <LongText text={message} step={600} /> <code>{url}</code>
          </p>
          <OpenButton url={url} />
        </div>
      ))}
    </>
  );
}
