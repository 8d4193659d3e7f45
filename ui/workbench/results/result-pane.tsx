import { useState } from "react";
import { type Item, viewsOf } from "../catalogue";
import { Alert, Boundary, Choice } from "../controls";
import { LongText } from "../json-tree";
import { type Run, start } from "../runs";
import { useStore } from "../store";
import { useKeptViews } from "../views/kept";
import { ViewPane } from "../views/view-pane";
import { CallProblem } from "./call-problem";
import { ResultContent } from "./content";
import { Outcome, Waiting } from "./outcome";

type Tab = "view" | "result" | "raw";

function RunPane({ item, run, hidden }: { item: Item; run: Run; hidden: boolean }) {
  const { status, result, problem, warning } = useStore(run.state);
  const [chosen, setChosen] = useState<Tab>();
  const views = viewsOf(item);
  const hasView = views.length > 0;
  const tab = chosen ?? (hasView && status !== "failed" ? "view" : "result");
  const raw = tab === "raw" && JSON.stringify(result ?? null, null, 2);
  return (
    <>
      <div className="toolbar">
        <Choice<Tab>
          look="tabs"
          label="Show"
          options={{ ...(hasView && { view: "View" }), result: "Result", raw: "Raw" }}
          value={tab}
          onChange={setChosen}
        />
        <Outcome run={run} />
        {status === "running" ? (
          <button type="button" onClick={() => run.cancel()}>
            Cancel
          </button>
        ) : (
          <button type="button" onClick={() => start(item, run.args)}>
            Replay
          </button>
        )}
      </div>
      {status === "running" && <Waiting run={run} />}
      {problem && <CallProblem problem={problem} />}
      {warning && (
        <Alert problem={{ cause: warning, remedy: "Clients refuse such a result." }} tone="warn" />
      )}
      {hasView && <ViewPane run={run} sources={views} hidden={hidden || tab !== "view"} />}
      {tab === "result" && result && <ResultContent result={result} />}
      {raw && result && (
        <pre className="raw-result">
          <LongText text={raw} />
        </pre>
      )}
    </>
  );
}

/** Views that are not shown stay in the document, since a frame that leaves it is gone. */
export function Results({ item, run }: { item?: Item; run?: Run }) {
  const panes = useKeptViews(run).map((each) => (
    <section key={each.id} className="result" aria-label="Response" hidden={each !== run}>
      <Boundary
        fallback={(error) => <Alert problem={{ cause: `The reply cannot be shown: ${error}` }} />}
      >
        <RunPane item={(each === run && item) || each.item} run={each} hidden={each !== run} />
      </Boundary>
    </section>
  ));
  return (
    <>
      {panes}
      {item && !run && (
        <section className="result" aria-label="Response">
          <p className="empty whole">
            The {viewsOf(item).length > 0 ? "view" : "result"} appears here.
          </p>
        </section>
      )}
    </>
  );
}
