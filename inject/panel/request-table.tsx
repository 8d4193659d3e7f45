// The list of requests. Only the rows in view are drawn.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./controls";
import { bytes, duration } from "./format";
import { directionOf } from "./geometry";
import { useClock, useFollowing } from "./hooks";
import {
  elapsedMs,
  hasFailed,
  isOpenStream,
  labelOf,
  nameOf,
  outcomeOf,
  subjectOf,
  urlOf,
} from "./request";
import type { Request, Store } from "./store";

const ROW_HEIGHT = 26; // As in network.css.
const SPARE_ROWS = 8;
const SHORTEST_SCALE_MS = 100;

interface Table {
  store: Store;
  requests: Request[];
  selected: Request | undefined;
  onSelect(request: Request): void;
  onAddRule(request: Request): void;
}

export function RequestTable(table: Table) {
  const { store, requests, selected } = table;
  const scroller = useFollowing();
  const [scrolled, setScrolled] = useState(0);
  const hasStepped = useRef(false);
  const count = Math.ceil(store.layout.height / ROW_HEIGHT) + 2 * SPARE_ROWS;
  const firstInView = Math.floor(scrolled / ROW_HEIGHT);
  const first = Math.max(0, Math.min(firstInView - SPARE_ROWS, requests.length - count));
  const drawn = requests.slice(first, first + count);
  const now = useClock(
    store,
    100,
    store.connected && drawn.some((each) => each.pending && !isOpenStream(each)),
  );
  const lengths = requests.map((each) => (isOpenStream(each) ? 0 : elapsedMs(each, now)));
  const scaleMs = Math.max(SHORTEST_SCALE_MS, ...lengths);
  const tabStop = drawn.find((each) => each === selected) ?? requests[firstInView] ?? drawn[0];

  useLayoutEffect(() => {
    if (hasStepped.current)
      scroller.current?.querySelector<HTMLElement>(".selected .name")?.focus();
    hasStepped.current = false;
  });

  function step(event: KeyboardEvent, from: Request): void {
    const [, y] = directionOf(event);
    const next = requests[requests.indexOf(from) + y];
    if (!y || !next) return;
    event.preventDefault();
    hasStepped.current = true;
    table.onSelect(next);
  }

  const above = first * ROW_HEIGHT;
  const below = (requests.length - first - drawn.length) * ROW_HEIGHT;
  return (
    <div
      class="scroller requests"
      ref={scroller}
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
    >
      <div style={{ padding: `${above}px 0 ${below}px` }}>
        <table aria-label="Requests" aria-rowcount={requests.length + 1}>
          <thead>
            <tr aria-rowindex={1}>
              <th class="status">Status</th>
              <th>Request</th>
              <th class="sender">Sent by</th>
              <th class="size">Size</th>
              <th class="time">Time</th>
              <th class="actions">Rule</th>
            </tr>
          </thead>
          <tbody>
            {drawn.map((request, index) => (
              <tr
                key={request.id}
                class={request === selected ? "selected" : ""}
                aria-rowindex={first + index + 2}
                onClick={(event) =>
                  (event.target as Element).closest(".actions button") || table.onSelect(request)
                }
                onKeyDown={(event) => step(event, request)}
              >
                <Facts request={request} tabIndex={request === tabStop ? 0 : -1} />
                <Timing request={request} now={now} scaleMs={scaleMs} />
                <Actions table={table} request={request} tabIndex={request === tabStop ? 0 : -1} />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Facts({ request, tabIndex }: { request: Request; tabIndex: number }) {
  const { text, tone } = outcomeOf(request);
  const name = nameOf(request);
  return (
    <>
      <td class="status">
        <span class={`tag ${tone}`}>{text}</span>
      </td>
      <td>
        <button
          type="button"
          class={`name ${hasFailed(request) ? "failed" : ""}`}
          title={urlOf(request)}
          tabIndex={tabIndex}
        >
          <span class="method">{request.method}</span> {name && <b>{name} </b>}
          {request.path}
        </button>
      </td>
      <td class="sender" title={request.source ?? ""}>
        {request.component} <span class="muted">{request.source?.split("/").at(-1)}</span>
      </td>
      <td class="size muted">{request.size ? bytes(request.size) : ""}</td>
    </>
  );
}

function Timing({ request, now, scaleMs }: { request: Request; now: number; scaleMs: number }) {
  if (isOpenStream(request)) return <td class="time muted">{request.frames_received} events</td>;
  const total = elapsedMs(request, now);
  const waited = Math.min(request.waitedMs ?? total, total);
  const share = (ms: number) => ({ width: `${(100 * ms) / scaleMs}%` });
  return (
    <td class="time">
      <div class="timing">
        <span class="muted">{duration(total)}</span>
        <span class={`bar ${request.rule ? "ruled" : ""}`}>
          <span class="waiting" style={share(waited)} />
          <span class="receiving" style={share(total - waited)} />
        </span>
      </div>
    </td>
  );
}

function Actions(props: { table: Table; request: Request; tabIndex: number }) {
  const { table, request, tabIndex } = props;
  const holder = table.store.rules.find((rule) => rule.waiting.includes(request.id));
  if (holder?.author === "browser") {
    const release = () =>
      table.store.ask("panel_release", { rule: holder.id, request: request.id });
    return (
      <td class="actions">
        <button type="button" class="primary" tabIndex={tabIndex} onClick={release}>
          Release
        </button>
      </td>
    );
  }
  const label = `Add a rule for ${labelOf(subjectOf(request))}`;
  return (
    <td class="actions">
      {request.rule && <span class="tag warn">{request.rule}</span>}
      {request.bypass === "other_origin" ? (
        <span class="muted">direct</span>
      ) : (
        <button
          type="button"
          class="plain"
          aria-label={label}
          title={label}
          tabIndex={tabIndex}
          onClick={() => table.onAddRule(request)}
        >
          <Icon name="bolt" />
        </button>
      )}
    </td>
  );
}
