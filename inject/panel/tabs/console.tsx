import { useMemo, useState } from "preact/hooks";
import type { ConsoleEntry } from "../../protocol.gen";
import { Choices, Empty, Filter, IconButton, Log } from "../controls";
import { passes } from "../format";
import type { Store } from "../store";

const LEVELS = { All: null, Errors: "error", Warnings: "warn" };
type Level = keyof typeof LEVELS;

export function Console({ store }: { store: Store }) {
  const [filter, setFilter] = useState("");
  const [level, setLevel] = useState<Level>("All");
  const shown = store.console.all.filter(
    (entry) =>
      entry.level === (LEVELS[level] ?? entry.level) && passes(filter, entry.text, entry.source),
  );
  const clear = () => {
    store.console.clear();
    store.changed();
  };

  return (
    <>
      <div class="toolbar">
        <IconButton icon="clear" label="Clear the console" onClick={clear} />
        <Filter of="the console" value={filter} onChange={setFilter} />
        <Choices
          label="Level"
          among={Object.keys(LEVELS) as Level[]}
          chosen={level}
          onChoose={setLevel}
        />
      </div>
      {shown.length ? (
        <Log label="Console entries">
          {shown.map((entry) => (
            <Entry key={entry.id} entry={entry} />
          ))}
        </Log>
      ) : (
        <Empty title={store.console.all.length ? "Nothing matches" : "Nothing logged"} />
      )}
      {!store.summary?.keeps_console && (
        <p class="footer">
          Only uncaught errors are kept. For the rest, start Z1 with <code>--console</code>.
        </p>
      )}
    </>
  );
}

function Entry({ entry }: { entry: ConsoleEntry }) {
  return useMemo(
    () => (
      <li class={`entry ${entry.level}`}>
        <span class="level">{entry.level}</span>
        <div class="message">
          {entry.stack.length ? (
            <details>
              <summary>{entry.text}</summary>
              <div class="muted">{entry.stack.join("\n")}</div>
            </details>
          ) : (
            entry.text
          )}
        </div>
        {entry.count > 1 && <span class="tag">×{entry.count}</span>}
        <span class="muted place">{entry.source}</span>
      </li>
    ),
    [entry],
  );
}
