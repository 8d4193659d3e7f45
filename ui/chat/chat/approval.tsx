import { useLayoutEffect, useRef } from "preact/hooks";
import { parseExactly } from "../../companion/exact-json";
import { lookOf } from "../cards/looks";
import { parsedInput } from "../model/frontend-tools";
import type { Thread } from "../model/thread";
import type { Answer, Approval } from "../model/types";
import { keep, kept, useKept, useKeptFields } from "../model/unsent";
import { Deadline } from "./deadline";
import { Questions, questionsIn } from "./questions";

export const NOT_SENT = "Claude stopped waiting, so this was not sent.";

/** Not modal, and it takes no focus: a key meant for the composer must never approve anything. */
export function ApprovalDialog({ thread, approval }: { thread: Thread; approval: Approval }) {
  const typedKey = `typed ${approval.tool_call_id}`;
  const keepTyped = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const boxes = currentTarget.querySelectorAll<HTMLInputElement>("textarea, [type=text]");
    const texts = [...boxes].map(({ value }) => value).filter(Boolean);
    keep(typedKey, texts.join("\n"));
  };
  const answer = (given: Answer) => {
    keep(typedKey, undefined);
    void thread.answer(approval, given);
  };
  const questions = questionsIn(approval);
  const fields = useKeptFields<HTMLDialogElement>(approval.id);
  const { tool, input, overwrites } = approval;
  const look = lookOf(tool, input, thread.state.folder, overwrites?.text ?? "");
  const title = questions ? "Claude has a question" : `Allow ${approval.tool}?`;
  return (
    <dialog
      open
      class="approval stack"
      aria-label={title}
      ref={questions && fields}
      onInputCapture={keepTyped}
    >
      <header>
        <b>{title}</b>
        <Deadline outcome="Denied" at={approval.expires_at} />
      </header>
      {questions ? (
        <Questions questions={questions} input={approval.input} answer={answer} />
      ) : (
        <Decision approval={approval} look={look} answer={answer} />
      )}
    </dialog>
  );
}

/** What the user had typed into a call's dialog when it closed unanswered. */
export function UnsentAnswer({ call }: { call: string }) {
  const typed = kept(`typed ${call}`, "");
  if (!typed) return null;
  return (
    <div class="ask">
      <pre>{typed}</pre>
      <p class="notice">{NOT_SENT}</p>
    </div>
  );
}

interface DecisionProps {
  approval: Approval;
  look: ReturnType<typeof lookOf>;
  answer(given: Answer): void;
}

function Decision({ approval, look, answer }: DecisionProps) {
  const [edited, setEdited] = useKept<string | undefined>(`${approval.id} input`, undefined);
  const [reason, setReason] = useKept(`${approval.id} reason`, "");
  const editor = useRef<HTMLTextAreaElement>(null);
  const isEditing = edited !== undefined;
  const input = isEditing ? parsedInput(edited, parseExactly) : undefined;
  const { overwrites } = approval;
  const isBroken = isEditing && !input;
  useLayoutEffect(() => editor.current?.focus(), [isEditing]);
  return (
    <>
      {approval.why && <p class="muted">{approval.why}</p>}
      {approval.input.dangerouslyDisableSandbox && <p class="banner bad">Outside the sandbox.</p>}
      {overwrites && (
        <p class="banner warn">
          This replaces an existing file of {overwrites.size.toLocaleString("en")} bytes
          {overwrites.text === null && ", which is too long to show or is not text"}.
        </p>
      )}
      {isEditing ? (
        <textarea
          ref={editor}
          class="code"
          aria-label="Input as JSON"
          rows={7}
          spellcheck={false}
          value={edited}
          onInput={(event) => setEdited(event.currentTarget.value)}
        />
      ) : (
        <div class="card">
          {look.subject && look.subject !== approval.input.command && <p>{look.subject}</p>}
          {look.body || <pre>{JSON.stringify(approval.input, null, 2)}</pre>}
        </div>
      )}
      {isBroken && <p class="banner bad">The input must be a JSON object.</p>}
      <div class="actions">
        <button
          type="button"
          class="primary"
          disabled={isBroken}
          onClick={() => answer({ approved: true, input })}
        >
          Approve
        </button>
        <button
          type="button"
          onClick={() => setEdited(isEditing ? undefined : JSON.stringify(approval.input, null, 2))}
        >
          {isEditing ? "Revert" : "Change"}
        </button>
        <input
          type="text"
          aria-label="Reason to deny"
          placeholder="Reason (optional)"
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
        />
        <button type="button" onClick={() => answer({ approved: false, reason })}>
          Deny
        </button>
      </div>
    </>
  );
}
