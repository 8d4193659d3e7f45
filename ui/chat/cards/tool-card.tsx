import type { ToolCall, ToolMessage } from "@ag-ui/client";
import { useMemo } from "preact/hooks";
import { parsedInput } from "../model/frontend-tools";
import { Images, textOf } from "./content";
import { lookOf } from "./looks";

const FOR_THE_MODEL =
  /<system-reminder>.*?<\/system-reminder>|<\/?tool_use_error>|\[Image: source: .*?\]/gs;
const TONES = { waiting: "warn", running: "busy", done: "good", failed: "bad" };

interface Props {
  call: ToolCall;
  result?: ToolMessage;
  folder: string;
  seconds?: number;
  /** The approval dialog is showing this call. */
  isAsked: boolean;
}

export function hasFailed(result?: ToolMessage): boolean {
  return Boolean(result?.error || result?.metadata?.is_error);
}

export function ToolCard({ call, result, folder, seconds, isAsked }: Props) {
  const { name, arguments: written } = call.function;
  const look = useMemo(() => lookOf(name, parsedInput(written) ?? {}, folder), [written]);
  const failed = hasFailed(result);
  const output = textOf(result?.content ?? "")
    .replace(FOR_THE_MODEL, "")
    .trim();
  const status = result ? (failed ? "failed" : "done") : isAsked ? "waiting" : "running";
  const hasPicture = Array.isArray(result?.content);
  return (
    <details
      class={call.metadata?.parent_tool_call_id ? "card nested" : "card"}
      open={(look.speaksForItself && !isAsked) || hasPicture || failed}
    >
      <summary>
        <span class={`dot ${TONES[status]}`} role="img" aria-label={status} />
        <b>{look.verb}</b>
        <span class="subject">{look.subject}</span>
        {!result && seconds && <span class="muted">{Math.round(seconds)} s</span>}
      </summary>
      {look.body}
      {output && (failed || !look.speaksForItself) && (
        <pre class={failed ? "output bad" : "output"}>{output}</pre>
      )}
      {result && <Images content={result.content} alt={`Picture from ${look.verb}`} />}
    </details>
  );
}
