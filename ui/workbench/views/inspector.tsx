import { memo, useMemo, useState } from "react";
import { Choice, Counted } from "../controls";
import { clock, duration, shortened } from "../format";
import { JsonTree, LongText } from "../json-tree";
import { savedStore, useStore } from "../store";
import { openAiGlobals } from "./apps-sdk";
import { environment } from "./environment";
import type { ViewHost } from "./host";
import type { ConsoleLine, Message } from "./journal";
import { hostContext } from "./mcp-apps";

const PREVIEW_CHARS = 200;
const LINE_CHARS = 400;
const ONLY_LOGGED =
  /^(ui\/(message|open-link|download-file)|sendFollowUpMessage|openExternal|requestModal|link click|window\.open)$/;
const shown = savedStore("inspector", {
  tab: "messages" as "messages" | "state" | "console" | "policy",
  isFolded: false,
  // The MCP Apps SDK logs every message at this level, which would bury the errors.
  hasDebug: false,
});

function toneOf({ name }: ConsoleLine): string {
  if (/^(error|csp|critical|alert|emergency)$/.test(name)) return "bad";
  return name.startsWith("warn") ? "warn" : "";
}

const MessageRow = memo(({ message }: { message: Message }) => {
  const { at, from, name, args, outcome, isPending } = message;
  const [open, setOpen] = useState(false);
  const preview = useMemo(() => shortened(JSON.stringify(args) ?? "", PREVIEW_CHARS), [args]);
  return (
    <details className="message" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <time>{clock(at, true)}</time>
        <span className={`from-${from}`}>{from === "view" ? "view →" : "host →"}</span>
        <b>{name}</b>
        <span className="preview">{preview}</span>
        {ONLY_LOGGED.test(name) && <span className="tag">not sent</span>}
        {isPending && <span className="tag warn">pending</span>}
        {outcome?.error && <span className="tag bad">failed</span>}
        {outcome?.reply !== undefined && <time>{duration(outcome.ms)}</time>}
      </summary>
      {open && (
        <JsonTree
          depth={3}
          value={{
            arguments: args,
            ...(outcome?.reply !== undefined && { reply: outcome.reply }),
            ...(outcome?.error && { error: outcome.error }),
          }}
        />
      )}
    </details>
  );
});

function State({ host }: { host: ViewHost }) {
  const { run } = host;
  useStore(environment);
  const { height } = useStore(host.size);
  const { result = null } = useStore(run.state);
  const { viewState = null, modelContext = null } = useStore(run.saved);
  const { widgetState, ...globals } = openAiGlobals(run, height);
  const state =
    host.view.runtime === "openai"
      ? { widgetState, ...globals }
      : {
          viewState,
          modelContext,
          toolInput: run.args,
          toolResult: result,
          hostContext: hostContext(host),
        };
  return <JsonTree value={state} />;
}

export function Inspector({ host }: { host: ViewHost }) {
  const { tab, isFolded, hasDebug } = useStore(shown);
  const messages = useStore(host.messages.entries);
  const lines = useStore(host.console.entries).filter(({ name }) => hasDebug || name !== "debug");
  const errors = lines.filter((line) => toneOf(line) === "bad").length;
  const journal = { messages: host.messages, console: host.console }[tab as string];
  return (
    <section className={isFolded ? "inspector folded" : "inspector"} aria-label="Inspector">
      <div className="toolbar">
        <Choice
          look="tabs"
          label="Inspect"
          options={{
            messages: <Counted name="Messages" count={messages.length} />,
            state: "State",
            console: (
              <Counted name="Console" count={errors || lines.length} tone={errors ? "bad" : ""} />
            ),
            policy: "CSP",
          }}
          value={tab}
          onChange={(chosen) => shown.patch({ tab: chosen, isFolded: false })}
        />
        <span className="tag">{host.view.runtime === "openai" ? "Apps SDK" : "MCP Apps"}</span>
        {tab === "console" && (
          <label className="ability">
            <input
              type="checkbox"
              checked={hasDebug}
              onChange={({ target }) => shown.patch({ hasDebug: target.checked })}
            />
            Debug
          </label>
        )}
        {journal && (
          <button type="button" className="plain" onClick={() => journal.clear()}>
            Clear
          </button>
        )}
        <button
          type="button"
          className="plain"
          onClick={() => shown.patch({ isFolded: !isFolded })}
        >
          {isFolded ? "Show" : "Hide"}
        </button>
      </div>
      <div key={tab} className={journal ? "follow" : "sheet"} hidden={isFolded}>
        <div>
          {tab === "messages" && messages.map((m) => <MessageRow key={m.id} message={m} />)}
          {tab === "state" && <State host={host} />}
          {tab === "policy" && <pre>{host.view.policy.join(";\n")}</pre>}
          {tab === "console" &&
            lines.map((line) => (
              <div key={line.id} className={`line ${toneOf(line)}`}>
                <time>{clock(line.at, true)}</time>
                <span className="source">{line.name}</span>
                <span>
                  <LongText text={line.text} step={LINE_CHARS} />
                </span>
              </div>
            ))}
          {tab === "console" && lines.length === 0 && (
            <p className="empty">The view's console, errors and CSP violations appear here.</p>
          )}
        </div>
      </div>
    </section>
  );
}
