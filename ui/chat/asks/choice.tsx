import * as z from "zod";
import { defineAsk, Submit } from "./kind";

export const choice = defineAsk(
  "ask_choice",
  "Let the user choose among options in the chat, and wait for the answer.",
  z.object({
    question: z.string(),
    options: z.array(z.string()).min(1).max(30),
    multiple: z.boolean().optional(),
  }),
  ({ props, given, answer }) => (
    <Submit onSubmit={(data) => answer({ chosen: data.getAll("chosen") })}>
      <b>{props.question}</b>
      {props.options.map((option) => (
        <label class="option">
          <input
            {...(props.multiple ? { type: "checkbox" } : { type: "radio", required: true })}
            name="chosen"
            value={option}
            defaultChecked={Array.isArray(given?.chosen) && given.chosen.includes(option)}
          />
          {option}
        </label>
      ))}
      <div class="actions">
        <button type="submit" class="primary">
          Choose
        </button>
      </div>
    </Submit>
  ),
);
