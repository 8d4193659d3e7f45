import * as z from "zod";

export const progress = z.enum(["pending", "in_progress", "completed", "failed"]);

export const TONES: Record<string, string> = {
  in_progress: "accent",
  completed: "good",
  failed: "bad",
};
const MARKS: Record<string, string> = { in_progress: "●", completed: "✓", failed: "×" };

export function Checklist({ items }: { items: { label: string; status: string }[] }) {
  return (
    <ul class="checklist">
      {items.map(({ label, status }) => (
        <li class={TONES[status]}>
          <span class="mark" role="img" aria-label={status.replace("_", " ")}>
            {MARKS[status]}
          </span>
          {label}
        </li>
      ))}
    </ul>
  );
}
