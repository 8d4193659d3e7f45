import * as z from "zod";
import { progress, TONES } from "../cards/checklist";
import { defineWidget } from "./kind";

const item = z.object({
  label: z.string(),
  status: progress,
  percent: z.number().min(0).max(100).optional(),
  note: z.string().optional(),
});

export const board = defineWidget(
  "board",
  "a progress board, with a status and a bar for each item.",
  z.object({ items: z.array(item).max(200) }),
  ({ props }) => (
    <ul class="board">
      {props.items.map(({ label, status, percent, note }) => (
        <li class={TONES[status]}>
          <span>
            {label} <span class="muted">{note}</span>
          </span>
          <span class="bar">
            <span style={{ width: `${percent ?? (status === "completed" ? 100 : 0)}%` }} />
          </span>
          <span class="badge">
            {status === "in_progress" && percent ? `${percent}%` : status.replace("_", " ")}
          </span>
        </li>
      ))}
    </ul>
  ),
);
