import { useState } from "preact/hooks";
import { Empty } from "../controls";
import type { Store } from "../store";
import { SCOPES, SweepResults } from "../sweep-results";

export function Sweep({ store }: { store: Store }) {
  const { sweep } = store;
  if (sweep?.running) {
    return (
      <div class="empty">
        <strong>Sweeping</strong>
        <progress value={sweep.share_done} aria-label="Sweep" />
        <p>{sweep.step}</p>
        <button type="button" onClick={() => store.ask("panel_cancel_sweep", {})}>
          Cancel
        </button>
      </div>
    );
  }
  return (
    <>
      <Start key={`${sweep?.scope} ${sweep?.match}`} store={store} />
      {sweep?.failure && <p class="banner bad">The sweep failed: {sweep.failure}.</p>}
      {sweep?.shown.length ? (
        <SweepResults store={store} shown={sweep.shown} />
      ) : (
        <Empty title="Find the states that this page gets wrong">
          A sweep makes each API call hang, come back empty and fail, and judges what the page
          shows. It works in copies of this tab, which stays as it is.
        </Empty>
      )}
    </>
  );
}

function Start({ store }: { store: Store }) {
  const [match, setMatch] = useState(store.sweep?.match ?? "");
  const [scope, setScope] = useState(store.sweep?.scope ?? "load");
  return (
    <form
      class="toolbar"
      onSubmit={(event) => {
        event.preventDefault();
        store.ask("panel_sweep", { match: match.trim() || null, scope });
      }}
    >
      <button type="submit" class="primary">
        Sweep this page
      </button>
      <select
        aria-label="Scope"
        value={scope}
        onChange={(event) => setScope(event.currentTarget.value as typeof scope)}
      >
        {Object.entries(SCOPES).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <input
        class="filter"
        aria-label="Endpoint"
        placeholder="Every API call, or GET /api/users"
        spellcheck={false}
        value={match}
        onInput={(event) => setMatch(event.currentTarget.value)}
      />
    </form>
  );
}
