import { useState } from "preact/hooks";
import { Choices, Empty, Filter, IconButton } from "../controls";
import { passes } from "../format";
import {
  hasFailed,
  labelOf,
  nameOf,
  outcomeOf,
  type RuleSubject,
  subjectOf,
  urlOf,
} from "../request";
import { RequestDetails } from "../request-details";
import { RequestTable } from "../request-table";
import { RuleForm } from "../rule-form";
import { SidePane } from "../side-pane";
import type { Request, Store } from "../store";

const SUBSETS = {
  All: () => true,
  Pending: (request: Request) => request.pending,
  Failed: hasFailed,
  Ruled: (request: Request) => request.rule !== null,
};
type Subset = keyof typeof SUBSETS;

function wordsOf(request: Request): unknown[] {
  const { method, component, source } = request;
  return [method, urlOf(request), nameOf(request), outcomeOf(request).text, component, source];
}

export function Network({ store }: { store: Store }) {
  const [filter, setFilter] = useState("");
  const [subset, setSubset] = useState<Subset>("All");
  const [selectedId, select] = useState<number | null>(null);
  const [ruled, setRuled] = useState<RuleSubject | null>(null);
  const { all } = store.requests;
  const shown = all.filter((each) => SUBSETS[subset](each) && passes(filter, ...wordsOf(each)));
  const selected = all.find((request) => request.id === selectedId);
  const addRule = (request: Request) => setRuled(subjectOf(request));
  const clear = () => {
    store.requests.clear();
    store.changed();
  };

  return (
    <>
      <div class="toolbar">
        <IconButton icon="clear" label="Clear the requests" onClick={clear} />
        <Filter of="requests" value={filter} onChange={setFilter} />
        <Choices
          label="Show"
          among={Object.keys(SUBSETS) as Subset[]}
          chosen={subset}
          onChoose={setSubset}
        />
        <span class="muted total">
          {shown.length < all.length && `${shown.length} of `}
          {all.length} {all.length === 1 ? "request" : "requests"}
        </span>
      </div>
      <div class="split">
        {shown.length ? (
          <RequestTable
            store={store}
            requests={shown}
            selected={selected}
            onAddRule={addRule}
            onSelect={(request) => {
              select(request.id);
              setRuled(null);
            }}
          />
        ) : (
          <Empty title={all.length ? "Nothing matches" : "No requests yet"}>
            This tab's fetch, XHR and EventSource calls show here.
          </Empty>
        )}
        {ruled ? (
          <SidePane key={labelOf(ruled)} title="New rule" onClose={() => setRuled(null)}>
            <RuleForm store={store} {...ruled} onAdded={() => setRuled(null)} />
          </SidePane>
        ) : (
          selected && (
            <SidePane title={labelOf(subjectOf(selected))} onClose={() => select(null)}>
              <RequestDetails
                key={selected.id}
                store={store}
                request={selected}
                onAddRule={addRule}
              />
            </SidePane>
          )
        )}
      </div>
    </>
  );
}
