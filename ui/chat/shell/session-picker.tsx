import type { Sessions } from "../model/sessions";
import type { State } from "../model/types";
import { Menu } from "./menu";

export function lastName(path: string): string {
  return path.split(/[\\/]/).pop() || path;
}

function label({ folder, title, status }: State): string {
  const mark = status === "waiting" ? "(needs you) " : "";
  return `${mark}${lastName(folder)}: ${title ?? "new session"}`;
}

export function SessionPicker({ sessions }: { sessions: Sessions }) {
  const { all, folders, thread } = sessions;
  const [only, ...others] = folders;
  return (
    <div class="actions sessions">
      {thread && (
        <select
          aria-label="Session"
          value={thread.state.id}
          onChange={(event) => sessions.activate(event.currentTarget.value)}
        >
          {all.map((state) => (
            <option key={state.id} value={state.id}>
              {label(state)}
            </option>
          ))}
        </select>
      )}
      {only && !others.length && (
        <button type="button" class="quiet" onClick={() => sessions.create(only)}>
          New session
        </button>
      )}
      {others.length > 0 && (
        <Menu label="New session">
          {folders.map((folder) => (
            <button
              type="button"
              class="quiet hint"
              onClick={({ currentTarget }) => {
                currentTarget.parentElement?.hidePopover();
                sessions.create(folder);
              }}
            >
              <b>{lastName(folder)}</b> <span class="subject">{folder}</span>
            </button>
          ))}
        </Menu>
      )}
      {thread && (
        <button
          type="button"
          class="quiet"
          key={thread.state.id}
          onClick={() => {
            const isUnused =
              !thread.state.turns && !thread.draft && !thread.canvas.hasUnsavedEdits();
            const question = `End the session "${label(thread.state)}" and its conversation?`;
            if (isUnused || confirm(question)) void thread.control("DELETE", "");
          }}
        >
          End session
        </button>
      )}
    </div>
  );
}
