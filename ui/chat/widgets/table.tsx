import { useState } from "preact/hooks";
import * as z from "zod";
import { looksLikeANumber, numberOrText, withLeadingZero } from "../model/numbers";
import { isSame } from "../model/types";
import { defineWidget } from "./kind";

const cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);
type Cell = z.output<typeof cell>;

const schema = z
  .object({
    columns: z.array(z.string()).min(1).max(50),
    rows: z.array(z.array(cell)).max(2000),
    editable: z.boolean().optional(),
  })
  .refine(({ columns, rows }) => rows.every((row) => row.length === columns.length), {
    error: "Each row needs one cell for each column",
  });

/** Where row `y` of `seen` is by now. Given `x`, the row's other cells may have changed. */
function placeOf(rows: Cell[][], seen: Cell[][], y: number, x?: number): number | undefined {
  const isAsLong = rows.length === seen.length;
  if (isAsLong && isSame(rows[y], seen[y])) return y;
  const copiesIn = (all: Cell[][]) => [...all.keys()].filter((at) => isSame(all[at], seen[y]));
  if (copiesIn(rows).length === 1 && copiesIn(seen).length === 1) return copiesIn(rows)[0];
  return isAsLong && x !== undefined && rows[y]?.[x] === seen[y]?.[x] ? y : undefined;
}

export const table = defineWidget(
  "table",
  "a table. If it is editable, read_canvas gives the user's edits.",
  schema,
  ({ props: { columns, rows, editable }, change, isStill }) => {
    const canEdit = editable && !isStill;
    // A half-typed cell decides neither what its column holds nor how wide it is.
    const [rowsAtFocus, setRowsAtFocus] = useState<Cell[][]>();
    const settled = rowsAtFocus?.length === rows.length ? rowsAtFocus : rows;
    const numeric = columns.map((_, x) => settled.some((row) => looksLikeANumber(row[x])));
    const holdsNumbers = (x: number) => settled.some((row) => typeof row[x] === "number");
    const changeRow = (y: number, replace: (row: Cell[]) => Cell[][], x?: number) =>
      change((newest) => {
        const place = isSame(newest.columns, columns)
          ? placeOf(newest.rows, rows, y, x)
          : undefined;
        if (place === undefined) return;
        return { rows: newest.rows.flatMap((row, at) => (at === place ? replace(row) : [row])) };
      });
    const edit = (y: number, x: number, typed: string) =>
      changeRow(y, (row) => [row.with(x, holdsNumbers(x) ? numberOrText(typed) : typed)], x);
    const finish = (y: number, x: number, typed: string) => {
      const number = withLeadingZero(typed);
      if (holdsNumbers(x) && number !== typed) edit(y, x, number);
    };
    const shown = (value: Cell, y: number, x: number) => {
      if (!canEdit) return String(value ?? "");
      return (
        <input
          aria-label={`${columns[x]}, row ${y + 1}`}
          value={String(value ?? "")}
          style={{ minWidth: `${String(settled[y]?.[x] ?? "").length + 3}ch` }}
          onFocus={() => setRowsAtFocus(rows)}
          onBlur={() => setRowsAtFocus(undefined)}
          onInput={(event) => edit(y, x, event.currentTarget.value)}
          onChange={(event) => finish(y, x, event.currentTarget.value)}
        />
      );
    };
    return (
      <div class="data-table">
        <table>
          <thead>
            <tr>
              {columns.map((column, x) => (
                <th class={numeric[x] ? "number" : ""}>{column}</th>
              ))}
              {canEdit && <td />}
            </tr>
          </thead>
          {/* Made anew when rows come or go, so the focus never ends up in another row. */}
          <tbody key={rows.length}>
            {rows.map((row, y) => (
              <tr>
                {row.map((value, x) => (
                  <td class={numeric[x] ? "number" : ""}>{shown(value, y, x)}</td>
                ))}
                {canEdit && (
                  <td class="row-end">
                    <button
                      type="button"
                      class="quiet"
                      aria-label={`Remove row ${y + 1}`}
                      onClick={() => changeRow(y, () => [])}
                    >
                      ×
                    </button>
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
        {canEdit && (
          <button
            type="button"
            class="quiet"
            onClick={() =>
              change(({ rows, columns }) => ({ rows: [...rows, columns.map(() => "")] }))
            }
          >
            Add row
          </button>
        )}
      </div>
    );
  },
);
