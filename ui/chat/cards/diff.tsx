import { diffLines } from "diff";
import { useMemo } from "preact/hooks";

const GIVE_UP_MS = 200;
const CONTEXT_LINES = 3;

function ended(text: string): string {
  return text && !text.endsWith("\n") ? `${text}\n` : text;
}

/** Otherwise a change far down a long file would be out of sight. */
function folded(lines: string[]): string[] {
  const hidden = lines.length - 2 * CONTEXT_LINES;
  return hidden > 1 ? lines.toSpliced(CONTEXT_LINES, hidden, `⋯ ${hidden} unchanged lines`) : lines;
}

export function Diff({ before, after }: { before: string; after: string }) {
  const parts = useMemo(
    () =>
      diffLines(ended(before), ended(after), { timeout: GIVE_UP_MS }) ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ],
    [before, after],
  );
  return (
    <pre class="diff">
      {parts.map(({ value, added, removed }) => {
        const Part = added ? "ins" : removed ? "del" : "span";
        const sign = added ? "+" : removed ? "-" : " ";
        const lines = value.replace(/\n$/, "").split("\n");
        const shown = added || removed ? lines : folded(lines);
        return <Part>{shown.map((line) => `${sign} ${line}`).join("\n")}</Part>;
      })}
    </pre>
  );
}
