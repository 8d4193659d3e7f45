import type { Thread } from "../model/thread";

const STARTERS = [
  "Explain how this project is laid out",
  "Chart the size of each folder",
  "Use Z1 to see how the app copes when its API fails",
];

export function Welcome({ thread }: { thread: Thread }) {
  return (
    <div class="empty welcome stack">
      <h3>What shall we work on?</h3>
      <p>
        Claude Code works in <code>{thread.state.folder}</code>
      </p>
      {STARTERS.map((starter) => (
        <button type="button" onClick={() => thread.send(starter)}>
          {starter}
        </button>
      ))}
    </div>
  );
}
