import type { ToolCall, ToolMessage } from "@ag-ui/client";
import type { ComponentChildren } from "preact";
import { asks } from "../asks";
import { steps } from "../asks/steps";
import { textOf } from "../cards/content";
import { hasFailed, ToolCard } from "../cards/tool-card";
import { parsedInput } from "../model/frontend-tools";
import { parseAnswer } from "../model/numbers";
import type { Thread } from "../model/thread";
import type { Json } from "../model/types";
import { useKeptFields } from "../model/unsent";
import { NOT_SENT, UnsentAnswer } from "./approval";
import { Deadline } from "./deadline";

interface Props {
  thread: Thread;
  call: ToolCall;
  result?: ToolMessage;
  seconds?: number;
}

export function Call({ thread, call, result, seconds }: Props) {
  const ask = [...asks, steps].find(({ name }) => name === call.function.name);
  const props = ask && parsedInput(call.function.arguments);
  const hasLapsed = hasFailed(result);
  if (!props || !ask.schema.safeParse(props).success || (hasLapsed && ask === steps)) {
    const { folder, approvals } = thread.state;
    const isAsked = approvals.some(({ tool_call_id }) => tool_call_id === call.id);
    return (
      <>
        <ToolCard {...{ call, result, folder, seconds, isAsked }} />
        {result && <UnsentAnswer call={call.id} />}
      </>
    );
  }
  const answer = (value: Json) => {
    if (!result) void thread.reply(call.id, { content: JSON.stringify(value) });
  };
  if (result && !hasLapsed) {
    const given = parsedInput(textOf(result.content), parseAnswer);
    return (
      <fieldset class="ask" disabled>
        <ask.View props={props} given={given} answer={answer} />
      </fieldset>
    );
  }
  return (
    <Unanswered {...{ thread, call, result }}>
      <ask.View props={props} answer={answer} />
    </Unanswered>
  );
}

/** Its fields keep what was typed, also once the call has ended without it. */
function Unanswered({ thread, call, result, children }: Props & { children: ComponentChildren }) {
  const deadline = thread.state.tool_call_deadlines[call.id];
  return (
    <fieldset
      ref={useKeptFields<HTMLFieldSetElement>(`${thread.state.id} ${call.id}`)}
      class={result ? "ask" : "ask open"}
      disabled={!result && !thread.pending.length}
    >
      {children}
      {deadline && <Deadline outcome="Expires" at={deadline} />}
      {result && <p class="notice">{NOT_SENT}</p>}
    </fieldset>
  );
}
