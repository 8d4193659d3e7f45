import { Counted } from "../controls";
import { clock } from "../format";
import { board } from "../socket";
import { useStore } from "../store";

export function Output() {
  const { output = [] } = useStore(board);
  const hasStray = output.some((line) => line.source === "stdout");
  return (
    <footer>
      <details className="output">
        <summary>
          <Counted name="Server output" count={output.length} />
          {hasStray && (
            <span className="tag warn">Stdout is for MCP messages only: log to stderr</span>
          )}
          <code className="last-line">{output.at(-1)?.text}</code>
        </summary>
        <div className="follow" role="log" aria-label="Server output">
          <div>
            {output.length === 0 && <p className="empty">Stderr and log messages appear here.</p>}
            {output.map(({ id, at, source, text }) => (
              <div key={id} className="line">
                <time>{clock(at * 1000, true)}</time>
                <span className="source">{source}</span>
                <span>{text}</span>
              </div>
            ))}
          </div>
        </div>
      </details>
    </footer>
  );
}
