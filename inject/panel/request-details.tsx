import { useLayoutEffect, useState } from "preact/hooks";
import type { ShownRequest } from "../protocol.gen";
import { Icon, Pairs } from "./controls";
import { asCurl, BODY_FILE } from "./curl";
import { bytes, duration } from "./format";
import { nameOf, outcomeOf, urlOf } from "./request";
import type { Request, Store } from "./store";

const REFRESH_MS = 500; // At most this often, however fast a stream changes.
const BYPASSES = {
  other_origin: "This kind of call goes straight to its origin, unless --relay names that.",
  service_worker: "A service worker answered it.",
  cache: "The browser's cache answered it.",
};

export function RequestDetails(props: {
  store: Store;
  request: Request;
  onAddRule(request: Request): void;
}) {
  const { store, request } = props;
  const [detail, setDetail] = useState<ShownRequest | null>(null);
  const period = request.pending && Math.floor((request.startedAt + request.age_ms) / REFRESH_MS);

  useLayoutEffect(() => {
    if (store.connected) store.ask("panel_request", { id: request.id }).then(setDetail);
  }, [request.status, request.source, period]);

  async function copy(known: ShownRequest): Promise<void> {
    const command = asCurl(request.method, urlOf(request), known);
    await navigator.clipboard.writeText(command);
    const remarks = [
      known.lacks_request_body &&
        `Z1 does not have the whole body, so the command reads it from the file ${BODY_FILE}.`,
      command.includes("[redacted]") && "Its secrets read [redacted].",
    ];
    store.tell(["Copied as curl.", ...remarks.filter(Boolean)].join(" "));
  }

  return (
    <div class="details">
      <div class="buttons">
        <button type="button" onClick={() => props.onAddRule(request)}>
          <Icon name="bolt" /> New rule
        </button>
        <button
          type="button"
          disabled={!detail}
          onClick={() => detail && copy(detail).catch((error) => store.complain(error))}
        >
          Copy as curl
        </button>
      </div>
      <Pairs pairs={overviewOf(request)} />
      {detail && (
        <>
          <Text title="Response body" text={indented(detail.response_body)} />
          <Text title="Request body" text={indented(detail.request_body)} />
          <Text title="Events" text={detail.frames.map((frame) => frame.text).join("\n")} />
          <Headers title="Response headers" headers={detail.response_headers} />
          <Headers title="Request headers" headers={detail.request_headers} />
          <Text title="Stack" text={detail.stack.join("\n")} />
          {!detail.bodies_kept && (
            <p class="muted">
              To see bodies, start Z1 with <code>--bodies</code>.
            </p>
          )}
        </>
      )}
    </div>
  );
}

function overviewOf(request: Request): (string | null)[][] {
  const { duration_ms: total, waitedMs: waited } = request;
  const waiting = waited === null ? "" : ` (${duration(waited)} waiting)`;
  return [
    ["URL", urlOf(request)],
    ["Name", nameOf(request) || null],
    ["Status", outcomeOf(request).text],
    ["Error", request.error],
    ["Rule", request.rule],
    ["No rules", request.bypass && BYPASSES[request.bypass]],
    ["Note", request.note],
    ["Component", request.component],
    ["Source", request.source],
    ["No source", request.no_source ?? null],
    ["Time", total === null ? null : duration(total) + waiting],
    ["Size", request.size ? bytes(request.size) : null],
  ];
}

/** Leaves alone what parsing would alter, such as an integer of 20 digits. */
function indented(body: string | null): string {
  try {
    const value = JSON.parse(body ?? "");
    return /\d{16}/.test(body ?? "") ? String(body) : JSON.stringify(value, null, 2);
  } catch {
    return body ?? "";
  }
}

function Text({ title, text }: { title: string; text: string }) {
  if (!text) return null;
  return (
    <details open>
      <summary>{title}</summary>
      <pre>{text}</pre>
    </details>
  );
}

function Headers({ title, headers }: { title: string; headers: string[][] }) {
  if (!headers.length) return null;
  return (
    <details>
      <summary>
        {title} ({headers.length})
      </summary>
      <Pairs pairs={headers} />
    </details>
  );
}
