import { ApiError } from "../../companion/api";
import { Observable } from "./observable";
import { api, listen } from "./server";
import { type Attempt, isSame, type Json } from "./types";

const RETRY_MS = 1000;
const REMEMBERED_CHANGES = 200;

export interface Widget {
  id: string;
  kind: string;
  props: Json;
}

/** See `Canvas` in z1py/chat/canvases.py. */
export interface Contents {
  revision: number;
  widgets: Widget[];
  unsaved: Record<string, "read" | "unread">;
  applied: Record<string, string>;
}

interface Change {
  id: string;
  /** Undefined if what it was meant for is no longer there. */
  make(contents: Contents): (Partial<Contents> & { result?: string }) | undefined;
}

/**
 * This tab's copy of a canvas that the server owns. A change shows at once, and is made again on
 * each newer revision until the server has it. So tabs never overwrite each other.
 */
export class CanvasCopy extends Observable {
  /** The server could not be reached with the latest changes. */
  isBehind = false;
  protected shown: Contents = { revision: -1, widgets: [], unsaved: {}, applied: {} };
  private unstored: Change[] = [];
  private storing: Promise<unknown> = Promise.resolve();
  private retry?: number;
  protected readonly path: string;

  constructor(
    private readonly session: string,
    private readonly attempt: Attempt,
  ) {
    super();
    this.path = `sessions/${session}`;
  }

  get widgets(): Widget[] {
    return this.shown.widgets;
  }

  follow(signal: AbortSignal): Promise<void> {
    return listen<Contents>("canvas", this.session, (stored) => this.adopt(stored), signal);
  }

  async refresh(): Promise<void> {
    this.adopt(await api("GET", `${this.path}/canvas`));
  }

  /** Resolves to whether the server has every change so far. If not, it tries again by itself. */
  store(): Promise<boolean> {
    const stored = this.storing.then(() => this.sendChanges());
    this.storing = stored;
    return stored;
  }

  /** Returns its result. A change whose id has been used is not made again. */
  protected change(make: Change["make"], id: string = crypto.randomUUID()): string {
    this.apply({ id, make });
    this.changed();
    void this.store();
    return this.shown.applied[id] ?? "";
  }

  protected override changed(): void {
    if (this.unstored.length) addEventListener("beforeunload", this.askToStay);
    else removeEventListener("beforeunload", this.askToStay);
    super.changed();
  }

  private readonly askToStay = (leaving: Event) => leaving.preventDefault();

  private apply(change: Change): void {
    if (change.id in this.shown.applied) return;
    const made = change.make(this.shown);
    if (!made) {
      const why = "That part of the canvas had just changed, so your change to it was not made.";
      void this.attempt(Promise.reject(new Error(why)));
      return;
    }
    const { result = "", ...changes } = made;
    const applied = { ...this.shown.applied, [change.id]: result };
    this.shown = { ...this.shown, ...changes, applied };
    this.unstored.push(change);
  }

  protected adopt(stored: Contents): void {
    if (stored.revision <= this.shown.revision) return;
    const before = this.widgets;
    const waiting = this.unstored.splice(0).filter(({ id }) => !(id in stored.applied));
    const applied = Object.fromEntries(Object.entries(stored.applied).slice(-REMEMBERED_CHANGES));
    this.shown = { ...stored, applied };
    for (const change of waiting) this.apply(change);
    // A widget that stays the same object is not drawn again.
    this.shown.widgets = this.widgets.map(
      (widget) => before.find((old) => old.id === widget.id && isSame(old, widget)) ?? widget,
    );
    this.changed();
  }

  private async sendChanges(): Promise<boolean> {
    clearTimeout(this.retry);
    try {
      while (this.unstored.length) this.adopt(await api("PUT", `${this.path}/canvas`, this.shown));
      this.isBehind = false;
      return true;
    } catch (error) {
      this.isBehind = !(error instanceof ApiError && error.status < 500);
      if (this.isBehind) this.retry = setTimeout(() => this.store(), RETRY_MS);
      else await this.attempt(this.dropRefusedChanges(error));
      return false;
    } finally {
      this.changed();
    }
  }

  private async dropRefusedChanges(refusal: unknown): Promise<void> {
    this.unstored = [];
    this.shown.revision = -1;
    await this.refresh();
    throw refusal;
  }
}
