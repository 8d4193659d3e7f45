import { diffLines } from "diff";
import { useMemo } from "preact/hooks";

const GIVE_UP_MS = 200;

function ended(text: string): string {
  return text && !text.endsWith("\n") ? `${text}\n` : text;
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
        return <Part>{lines.map((line) => `${sign} ${line}`).join("\n")}</Part>;
      })}
    </pre>
  );
}
