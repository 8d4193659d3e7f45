export function Deadline({ outcome, at }: { outcome: string; at: string }) {
  const time = new Date(at).toLocaleTimeString([], { timeStyle: "short" });
  return (
    <span class="muted deadline">
      {outcome} at {time} if unanswered
    </span>
  );
}
