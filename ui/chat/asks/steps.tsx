import * as z from "zod";
import { Checklist, progress } from "../cards/checklist";
import { defineAsk } from "./kind";

export const steps = defineAsk(
  "show_steps",
  "Show progress through steps in the chat. Call it again with the same title to update them.",
  z.object({
    title: z.string(),
    steps: z.array(z.object({ label: z.string(), status: progress })).max(100),
  }),
  ({ props }) => (
    <div class="stack">
      <b>{props.title}</b>
      <Checklist items={props.steps} />
    </div>
  ),
);
