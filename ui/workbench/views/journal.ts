// What passes between a view and its host, and what the view logs.
import { Store } from "../store";

const KEPT_ENTRIES = 500;
const REDRAW_MS = 50;

export interface Entry {
  id: number;
  at: number;
  name: string;
}

export interface Message extends Entry {
  from: "view" | "host";
  args: unknown;
  outcome?: { reply?: unknown; error?: string; ms: number };
  isPending?: boolean;
}

export interface ConsoleLine extends Entry {
  text: string;
}

/** Redraws in batches, so that a view that floods it cannot freeze the page. */
export class Journal<Kept extends Entry> {
  readonly entries = new Store<Kept[]>([]);
  private latest: Kept[] = [];
  private lastId = 0;
  private isDue = false;

  /** Returns a function that amends the entry. */
  add(entry: Omit<Kept, "id" | "at">): (changes: Partial<Kept>) => void {
    const id = ++this.lastId;
    this.keep([...this.latest.slice(1 - KEPT_ENTRIES), { ...entry, id, at: Date.now() } as Kept]);
    return (changes) =>
      this.keep(this.latest.map((kept) => (kept.id === id ? { ...kept, ...changes } : kept)));
  }

  clear(): void {
    this.keep([]);
  }

  private keep(entries: Kept[]): void {
    this.latest = entries;
    if (this.isDue) return;
    this.isDue = true;
    setTimeout(() => {
      this.isDue = false;
      this.entries.set(this.latest);
    }, REDRAW_MS);
  }
}
