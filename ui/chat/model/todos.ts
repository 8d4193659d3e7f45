// Claude Code changes its todo list one task at a call. The page shows the whole list instead.

import type { Message, ToolMessage } from "@ag-ui/client";
import { textOf } from "../cards/content";
import { hasFailed } from "../cards/tool-card";
import { parsedInput } from "./frontend-tools";

interface Todo {
  content: unknown;
  status: unknown;
}

/** A turn's changes become one call of TodoWrite, the tool that older versions have. */
export function withWholeTodoLists(
  messages: readonly Message[],
  results: Map<string, ToolMessage>,
): Message[] {
  const todos = new Map<unknown, Todo>();
  const shown = new Set<Message>();
  let latest: Message | undefined;
  for (const message of messages) {
    if (message.role === "user") latest = undefined;
    const call = message.role === "assistant" ? message.toolCalls?.[0] : undefined;
    const result = call && results.get(call.id);
    if (!call || !/^Task(Create|Update)$/.test(call.function.name) || hasFailed(result)) {
      shown.add(message);
    } else if (result) {
      const { taskId, subject, status } = parsedInput(call.function.arguments) ?? {};
      const id = taskId ?? /#(\S+)/.exec(textOf(result.content))?.[1] ?? call.id;
      const before = todos.get(id);
      todos.set(id, { content: subject ?? before?.content, status: status ?? before?.status });
      if (status === "deleted") todos.delete(id);
      const whole = {
        name: "TodoWrite",
        arguments: JSON.stringify({ todos: [...todos.values()] }),
      };
      if (latest) shown.delete(latest);
      latest = { id: message.id, role: "assistant", toolCalls: [{ ...call, function: whole }] };
      shown.add(latest);
    }
  }
  return [...shown];
}
