// What the workbench, as a client, tells the server.
import { useState } from "react";
import { Alert } from "../controls";
import type { Command, Problem } from "../protocol";
import { ask, board, problemOf } from "../socket";
import { useStore } from "../store";

const LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

export function ClientSettings() {
  const { client } = useStore(board);
  const [problem, setProblem] = useState<Problem>();
  const change = (command: Command) =>
    ask(command).then(
      () => setProblem(undefined),
      (error) => setProblem(problemOf(error)),
    );
  if (!client) return null;
  const roots = client.roots.join("\n");
  return (
    <>
      <button type="button" popoverTarget="client-settings">
        Client
      </button>
      <form
        id="client-settings"
        popover="auto"
        aria-label="Client"
        onSubmit={(event) => {
          event.preventDefault();
          const typed = String(new FormData(event.currentTarget).get("roots"));
          change({ do: "set_roots", roots: typed.split("\n") });
        }}
      >
        <label>
          Newest MCP revision to use
          <select
            value={client.revision}
            onChange={({ target }) => change({ do: "set_revision", revision: target.value })}
          >
            {client.revisions.map((revision) => (
              <option key={revision}>{revision}</option>
            ))}
          </select>
        </label>
        <label>
          Log level
          <select
            value={client.logLevel}
            onChange={({ target }) => change({ do: "set_log_level", level: target.value })}
          >
            {LEVELS.map((level) => (
              <option key={level}>{level}</option>
            ))}
          </select>
        </label>
        <label>
          Roots, one folder a line
          <textarea key={roots} name="roots" rows={3} spellCheck={false} defaultValue={roots} />
        </label>
        {problem && <Alert problem={problem} />}
        <button type="submit">Set roots</button>
      </form>
    </>
  );
}
