import { CanvasPane } from "../canvas/canvas-pane";
import { ChatPane } from "../chat/chat-pane";
import { useObserved } from "../model/observable";
import type { Sessions } from "../model/sessions";
import { FilesPane } from "./files-pane";
import { Panes } from "./panes";
import { SessionPicker } from "./session-picker";
import { Settings } from "./settings";

export function App({ sessions }: { sessions: Sessions }) {
  useObserved(sessions);
  const { thread, outage, problem } = sessions;
  return (
    <>
      <header class="titlebar">
        <h1>
          Z1 <span class="muted">chat</span>
        </h1>
        <SessionPicker sessions={sessions} />
        {thread && <Settings key={thread} thread={thread} />}
      </header>
      {(outage || problem) && (
        <div class="banner bad actions" role="alert">
          <p>{outage ?? problem}</p>
          {!outage && (
            <button type="button" class="quiet" onClick={() => sessions.report()}>
              Dismiss
            </button>
          )}
        </div>
      )}
      {thread ? (
        <Panes
          key={thread}
          left={<FilesPane thread={thread} />}
          middle={<CanvasPane thread={thread} />}
          right={<ChatPane thread={thread} />}
        />
      ) : (
        sessions.folders.length > 0 && <main class="empty">No session is open.</main>
      )}
    </>
  );
}
