import { type KeyboardEvent, memo, useState } from "react";
import { type Item, keyOf, refusalOf, type Section, search, viewsOf } from "../catalogue";
import { Alert, Choice, Counted } from "../controls";
import { clock, shortened } from "../format";
import { Outcome } from "../results/outcome";
import { type Run, recall, runs, select, selection, start } from "../runs";
import { board } from "../socket";
import { savedStore, useStore } from "../store";

const PREVIEW_CHARS = 120;
const shown = savedStore("sidebar", { section: "tools" as Section | "history" });

function choose(item: Item): void {
  if (item.kind === "resource") start(item, {});
  else select(item);
}

const ItemRow = memo(({ item, isCurrent }: { item: Item; isCurrent: boolean }) => {
  const { description, title } = item.definition;
  const detail = item.label === item.name ? (description ?? title) : item.name;
  return (
    <li>
      <button type="button" className="row" aria-current={isCurrent} onClick={() => choose(item)}>
        <span className="row-head">
          <b>{item.label}</b>
          {viewsOf(item).length > 0 && <span className="tag accent">view</span>}
          {item.kind === "template" && <span className="tag">template</span>}
          {refusalOf(item) && <span className="tag bad">invalid</span>}
        </span>
        {detail && <span className="row-detail">{shortened(detail, PREVIEW_CHARS)}</span>}
      </button>
    </li>
  );
});

const RunRow = memo(({ run, isCurrent }: { run: Run; isCurrent: boolean }) => (
  <li>
    <button type="button" className="row" aria-current={isCurrent} onClick={() => recall(run)}>
      <span className="row-head">
        <b>{run.item.label}</b>
        <Outcome run={run} />
      </span>
      <span className="row-detail">
        {clock(run.startedAt)} {shortened(JSON.stringify(run.args), PREVIEW_CHARS)}
      </span>
    </button>
  </li>
));

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, .row")];
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
}

export function Sidebar(props: { catalogue: Record<Section, Item[]>; shown?: Run }) {
  const { catalogue } = props;
  const { section } = useStore(shown);
  const { key } = useStore(selection);
  const lists = useStore(board);
  const history = useStore(runs);
  const [query, setQuery] = useState("");
  const isHistory = section === "history";
  const all = isHistory ? history.map((run) => run.item) : catalogue[section];
  const found = search(all, query);
  const problem = isHistory
    ? null
    : (lists[section]?.problem ?? (section === "resources" && lists.resource_templates?.problem));
  let nothing = all.length > 0 ? "Nothing matches." : `The server has no ${section}.`;
  if (all.length === 0 && isHistory) nothing = "Your calls appear here.";
  else if (!isHistory && (!lists[section] || problem)) nothing = "";
  // A server may list one name twice.
  const rows = found.map((item) => [all.indexOf(item), item] as const);

  return (
    <nav className="sidebar" aria-label="Server" onKeyDown={moveFocus}>
      <Choice
        look="tabs"
        label="List"
        options={{
          tools: <Counted name="Tools" count={catalogue.tools.length} />,
          resources: "Resources",
          prompts: "Prompts",
          history: "History",
        }}
        value={section}
        onChange={(chosen) => {
          setQuery("");
          shown.set({ section: chosen });
        }}
      />
      <input
        type="search"
        aria-label="Search"
        placeholder={`Search ${section}`}
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        onKeyDown={(event) => event.key === "Enter" && !isHistory && found[0] && choose(found[0])}
      />
      {problem && <Alert problem={problem} />}
      {found.length === 0 && <p className="empty">{nothing}</p>}
      <ul>
        {isHistory
          ? history
              .filter((run) => found.includes(run.item))
              .map((run) => <RunRow key={run.id} run={run} isCurrent={run === props.shown} />)
          : rows.map(([place, item]) => (
              <ItemRow key={place} item={item} isCurrent={keyOf(item) === key} />
            ))}
      </ul>
    </nav>
  );
}
