/** The page's copy of one of the hub's lists. */
export class Rows<Row extends { id: number }> {
  /** Oldest first. */
  all: Row[] = [];
  #byId = new Map<number, Row>();
  #kept: number[] = [];
  #clearedUpTo = 0;

  update(changed: Row[], kept: number[] | null): void {
    this.#kept = kept ?? this.#kept;
    for (const row of changed) this.#byId.set(row.id, row);
    const rows = this.#kept.flatMap((id) => this.#byId.get(id) ?? []);
    this.#byId = new Map(rows.map((row) => [row.id, row]));
    this.all = rows.filter((row) => row.id > this.#clearedUpTo);
  }

  /** For this panel only: agents still see the rows. */
  clear(): void {
    this.#clearedUpTo = this.#kept.at(-1) ?? 0;
    this.all = [];
  }
}
