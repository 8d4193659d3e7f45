import * as z from "zod";
import { defineAsk } from "./kind";

export const confirmation = defineAsk(
  "ask_confirmation",
  "Ask the user a yes-or-no question in the chat, and wait for the answer.",
  z.object({ question: z.string() }),
  ({ props, given, answer }) => (
    <div class="stack">
      <b>{props.question}</b>
      {given && <span class="muted">You said {given.confirmed ? "yes" : "no"}.</span>}
      <div class="actions">
        <button type="button" class="primary" onClick={() => answer({ confirmed: true })}>
          Yes
        </button>
        <button type="button" onClick={() => answer({ confirmed: false })}>
          No
        </button>
      </div>
    </div>
  ),
);
