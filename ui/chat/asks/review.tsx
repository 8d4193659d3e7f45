import * as z from "zod";
import { defineAsk, Submit } from "./kind";

export const review = defineAsk(
  "ask_review",
  "Let the user edit a draft in the chat and then accept or reject it. Returns the final text.",
  z.object({ title: z.string(), draft: z.string() }),
  ({ props, given, answer }) => (
    <Submit onSubmit={(data) => answer({ accepted: true, text: data.get("text") })}>
      <label class="field">
        <b>{props.title}</b>
        <textarea name="text" rows={6} defaultValue={String(given?.text ?? props.draft)} />
      </label>
      {given && <span class="muted">You {given.accepted ? "accepted" : "rejected"} it.</span>}
      <div class="actions">
        <button type="submit" class="primary">
          Accept
        </button>
        <button type="button" onClick={() => answer({ accepted: false })}>
          Reject
        </button>
      </div>
    </Submit>
  ),
);
