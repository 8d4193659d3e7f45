import { useEffect, useState } from "preact/hooks";
import type { Thread } from "../model/thread";
import type { McpServer } from "../model/types";

const POLL_MS = 1000;
const TONES: Record<string, string> = { connected: "good", failed: "bad", "needs-auth": "warn" };

export function McpServers({ thread }: { thread: Thread }) {
  const [servers, setServers] = useState<McpServer[]>();
  const ask = async (method: string, path: string, body?: unknown) => {
    const reply = await thread.control<{ servers: McpServer[] }>(method, `/mcp${path}`, body);
    if (reply) setServers(reply.servers);
  };
  useEffect(() => {
    if (servers?.every(({ status }) => status !== "pending")) return;
    const timer = setTimeout(() => ask("GET", ""), servers ? POLL_MS : 0);
    return () => clearTimeout(timer);
  }, [servers]);
  if (!servers) return <p class="muted">Asking Claude Code…</p>;
  if (!servers.length) {
    return <p class="muted">No MCP servers. Run z1 proxy in this folder, then start a session.</p>;
  }
  return (
    <div class="stack">
      {servers.map(({ name, status, error }) => {
        const path = `/${encodeURIComponent(name)}`;
        const isOff = status === "disabled";
        return (
          <div key={name} class="actions" title={error ?? undefined}>
            <b class="subject">{name}</b>
            <span class={`badge ${TONES[status] ?? ""}`}>{status}</span>
            <button type="button" disabled={isOff} onClick={() => ask("POST", `${path}/reconnect`)}>
              Reconnect
            </button>
            <button type="button" onClick={() => ask("PATCH", path, { enabled: isOff })}>
              {isOff ? "Enable" : "Disable"}
            </button>
          </div>
        );
      })}
    </div>
  );
}
