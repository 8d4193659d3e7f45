import type { ActivityMessage, Message, ToolMessage, UserMessage } from "@ag-ui/client";
import { useState } from "preact/hooks";
import { steps } from "../asks/steps";
import { Images, textOf } from "../cards/content";
import { parsedInput } from "../model/frontend-tools";
import type { Thread } from "../model/thread";
import { withWholeTodoLists } from "../model/todos";
import { Call } from "./call";
import { Markdown } from "./markdown";

const TASK_TONES: Record<string, string> = { running: "busy", completed: "good", failed: "bad" };

export function Messages({ thread }: { thread: Thread }) {
  const results = new Map<string, ToolMessage>();
  const seconds = new Map<unknown, number>();
  for (const message of thread.messages) {
    if (message.role === "tool") results.set(message.toolCallId, message);
    if (message.role === "activity" && message.activityType === "progress") {
      seconds.set(message.content.tool_call_id, message.content.seconds);
    }
  }
  const messages = withoutDiscarded(thread.messages);
  return withoutOldSteps(withWholeTodoLists(messages, results)).map((message) => {
    switch (message.role) {
      case "user":
        return <Prompt key={message.id} thread={thread} message={message} />;
      case "activity":
        return <Activity key={message.id} message={message} />;
      case "reasoning":
        return (
          <details key={message.id} class="reasoning">
            <summary>Thinking</summary>
            <Markdown text={message.content} />
          </details>
        );
      case "assistant":
        return (
          <div key={message.id} class="reply">
            {message.content && <Markdown text={message.content} />}
            {message.toolCalls?.map((call) => (
              <Call
                thread={thread}
                call={call}
                result={results.get(call.id)}
                seconds={seconds.get(call.id)}
              />
            ))}
          </div>
        );
      default:
        return null;
    }
  });
}

/** The AG-UI client keeps its reasoning messages when a snapshot has none. */
function withoutDiscarded(messages: readonly Message[]): Message[] {
  const discarded = messages.flatMap((message) =>
    message.role === "activity" ? (message.content.discarded ?? []) : [],
  );
  return messages.filter(({ id }) => !discarded.includes(id));
}

function withoutOldSteps(messages: readonly Message[]): Message[] {
  const titles = messages.map((message) => {
    const call = message.role === "assistant" ? message.toolCalls?.[0]?.function : undefined;
    return call?.name === steps.name ? parsedInput(call.arguments)?.title : undefined;
  });
  return messages.filter((_, at) => !titles[at] || titles.lastIndexOf(titles[at]) === at);
}

async function rewind(thread: Thread, message_id: string): Promise<void> {
  const path = `/rewind?${new URLSearchParams({ message_id })}`;
  const plan = await thread.control<{ changed_by_others: string[] }>("GET", path);
  if (!plan) return;
  const overwrite = plan.changed_by_others;
  const warning = "You or a command also changed these files. Rewind, and lose those changes too?";
  if (overwrite.length && !confirm([warning, "", ...overwrite].join("\n"))) return;
  await thread.control("POST", "/rewind", { message_id, overwrite });
}

function Prompt({ thread, message }: { thread: Thread; message: UserMessage }) {
  const [isAsking, setAsking] = useState(false);
  const askThenRewind = () => {
    setAsking(!isAsking);
    if (isAsking) void rewind(thread, message.id);
  };
  return (
    <div class="prompt">
      <button
        type="button"
        class="quiet"
        disabled={thread.state.status !== "idle"}
        onClick={askThenRewind}
        onBlur={() => setAsking(false)}
      >
        {isAsking ? "Undo edits since here?" : "Rewind"}
      </button>
      <p>
        {textOf(message.content)}
        <Images content={message.content} alt="Attachment" />
      </p>
    </div>
  );
}

function Activity({ message: { activityType, content } }: { message: ActivityMessage }) {
  if (activityType === "progress") return null;
  if (activityType !== "task") return <p class="notice">{content.text}</p>;
  return (
    <details class="card">
      <summary>
        <span class={`dot ${TASK_TONES[content.status]}`} role="img" aria-label={content.status} />
        <b>Task</b>
        <span class="subject">{[content.title, content.text].filter(Boolean).join(": ")}</span>
      </summary>
      <Markdown text={content.text} />
    </details>
  );
}
