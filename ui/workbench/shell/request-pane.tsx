import { type Item, refusalOf } from "../catalogue";
import { Alert } from "../controls";
import { Arguments } from "../forms/arguments";
import { JsonTree, LongText } from "../json-tree";
import { type Connection, objectOf, type Tool } from "../protocol";

const HINTS = {
  readOnlyHint: ["read-only", "good"],
  destructiveHint: ["destructive", "bad"],
  idempotentHint: ["idempotent", ""],
  openWorldHint: ["open world", "warn"],
};
const GONE = { cause: "The server no longer lists this" };

export function RequestPane({ item, isGone }: { item: Item; isGone: boolean }) {
  const { title, description, annotations } = item.definition as Tool;
  const hints = Object.entries(HINTS).filter(([hint]) => objectOf(annotations)[hint] === true);
  return (
    <section className="request" aria-label="Request">
      <div className="about">
        <h2>{item.name}</h2>
        {(title || hints.length > 0) && (
          <p className="tags">
            {title && <span>{title}</span>}
            {hints.map(([hint, [words, tone]]) => (
              <span key={hint} className={`tag ${tone}`}>
                {words}
              </span>
            ))}
          </p>
        )}
        {description && (
          <p className="prose">
            <LongText text={description} step={600} />
          </p>
        )}
        {!refusalOf(item) && (
          <details>
            <summary>Definition</summary>
            <JsonTree value={item.definition} depth={1} />
          </details>
        )}
        {isGone && <Alert problem={GONE} tone="warn" />}
      </div>
      <Arguments item={item} />
    </section>
  );
}

export function Welcome({ connection }: { connection?: Connection }) {
  const server = connection?.server;
  if (!server) return <p className="empty whole">Tools appear here once the server answers.</p>;
  return (
    <section className="welcome">
      <h2>{server.name ?? "An MCP server"}</h2>
      <p className="tags">
        {server.version && <span className="tag">version {server.version}</span>}
        <span className="tag">MCP {server.protocol}</span>
        <span className="tag">{connection.transport}</span>
      </p>
      <p>Choose a tool, a resource or a prompt from the list.</p>
      {server.instructions && (
        <>
          <h3>Instructions</h3>
          <p className="prose">
            <LongText text={server.instructions} />
          </p>
        </>
      )}
    </section>
  );
}
