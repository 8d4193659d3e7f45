// The problems and verdicts of the panel's sweeps, and the one that is opened.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ShownSweep, StateResult, Swept } from "../protocol.gen";
import { Pairs } from "./controls";
import { counted } from "./format";
import { useLayer } from "./hooks";
import { SidePane } from "./side-pane";
import type { Store } from "./store";

export const SCOPES = { load: "Its load", page: "Its controls too", app: "Every page" } as const;

function toneOf({ verdict, severity }: StateResult): string {
  if (severity === null) return verdict === "ok" ? "good" : "";
  return severity === "minor" ? "warn" : "bad";
}

function gapText({ page, control, reason }: Swept["not_reached"][number]): string {
  return `Not reached: ${control ? `${control} on ` : ""}${page} (${reason}).`;
}

function crossingTexts({ sent, kept_back }: Swept): string[] {
  return Object.entries({ "Sent besides plain reads": sent, "Kept back": kept_back })
    .filter(([, all]) => all.length)
    .map(([title, all]) => `${title}: ${all.map((each) => each.request).join(", ")}.`);
}

/** The results of each request, with the worst findings first. */
function rowsOf({ results }: Swept): StateResult[][] {
  const rows = new Map<string, StateResult[]>();
  for (const result of results) {
    const key = JSON.stringify([result.page, result.endpoint, result.side, result.steps]);
    rows.set(key, [...(rows.get(key) ?? []), result]);
  }
  const worst = (row: StateResult[]) => Math.min(...row.map(({ rank }) => rank ?? 1000));
  return [...rows.values()].sort((one, other) => worst(one) - worst(other));
}

function captionOf({ swept, match, has_ended_early }: ShownSweep): string {
  const found = `${counted(swept.problems.length, "problem")} on ${swept.url}`;
  const facts = [found, SCOPES[swept.scope], match ?? "Every API call"];
  return [...facts, ...(has_ended_early ? ["Stopped early"] : [])].join(" · ");
}

export function SweepResults({ store, shown }: { store: Store; shown: ShownSweep[] }) {
  const [chosen, choose] = useState<StateResult | null>(null);
  return (
    <div class="split">
      <div class="scroller sweeps">
        {shown.map((sweep) => (
          <Verdicts sweep={sweep} chosen={chosen} onChoose={choose} />
        ))}
      </div>
      {chosen && (
        <SidePane title={`${chosen.endpoint}: ${chosen.state}`} onClose={() => choose(null)}>
          <div class="details">
            <Pairs
              pairs={[
                [chosen.verdict, chosen.reason],
                ["Shown", chosen.shown],
                ["Page", chosen.page],
                ["Steps", chosen.steps.join(", ") || null],
                ["Component", chosen.component],
                ["Source", chosen.source ?? chosen.no_source],
                ["Fix at", chosen.fix_at],
                ["Remedy", chosen.remedy],
              ]}
            />
            {chosen.screenshot && (
              <Picture key={chosen.screenshot} store={store} name={chosen.screenshot} />
            )}
          </div>
        </SidePane>
      )}
    </div>
  );
}

function Verdicts(props: {
  sweep: ShownSweep;
  chosen: StateResult | null;
  onChoose(result: StateResult): void;
}) {
  const { swept } = props.sweep;
  const states = [...new Set(swept.results.map((result) => result.state))];

  function cell(row: StateResult[], state: string) {
    const result = row.find((each) => each.state === state);
    return (
      <td key={state} data-state={state}>
        {result && (
          <button
            type="button"
            class={`tag ${toneOf(result)}`}
            aria-label={`${result.endpoint}, ${result.state}: ${result.verdict}`}
            aria-current={result === props.chosen}
            onClick={() => props.onChoose(result)}
          >
            {result.verdict}
          </button>
        )}
      </td>
    );
  }

  return (
    <>
      <p class="caption">{captionOf(props.sweep)}</p>
      <ol class="problems">
        {swept.problems.map(({ id, severity, title, fix_at, findings }) => {
          const worst = swept.results.find((each) => each.id === findings[0]) as StateResult;
          return (
            <li key={id}>
              <button type="button" onClick={() => props.onChoose(worst)}>
                <span class={`tag ${toneOf(worst)}`}>{severity}</span> {title}{" "}
                <code class="muted">{fix_at}</code>
              </button>
            </li>
          );
        })}
      </ol>
      <table class="verdicts" aria-label="Every state">
        <thead>
          <tr>
            {["endpoint", ...states].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rowsOf(swept).map((row) => {
            const { id, endpoint, page, steps } = row[0] as StateResult;
            const where = [swept.scope === "app" ? page : [], steps].flat().join(", ");
            return (
              <tr key={id}>
                <th scope="row" title={`${endpoint} ${where}`.trim()}>
                  <code>{endpoint}</code>
                  {where && <div class="muted">{where}</div>}
                </th>
                {states.map((state) => cell(row, state))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {[swept.not_reached.map(gapText), crossingTexts(swept), swept.unfinished ?? [], swept.notes]
        .flat()
        .map((note) => (
          <p key={note} class="footer">
            {note}
          </p>
        ))}
    </>
  );
}

/** On a canvas, because the app's CSP may forbid `data:` images. */
function Picture({ store, name }: { store: Store; name: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    store.ask("panel_sweep_picture", { name }).then(async (image) => {
      if (!image) return;
      const bytes = Uint8Array.from(atob(image.base64), (each) => each.charCodeAt(0));
      const bitmap = await createImageBitmap(new Blob([bytes]));
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
      canvas.current.getContext("2d")?.drawImage(bitmap, 0, 0);
    });
  }, []);
  const [isEnlarged, setEnlarged] = useState(false);
  useLayer(() => setEnlarged(false), isEnlarged);
  return (
    <button
      type="button"
      class="picture"
      aria-label="Enlarge the picture"
      aria-pressed={isEnlarged}
      onClick={() => setEnlarged(!isEnlarged)}
      onBlur={() => setEnlarged(false)}
    >
      <canvas ref={canvas} class="pictured" role="img" aria-label="The page in this state" />
    </button>
  );
}
