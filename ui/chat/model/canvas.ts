import { CanvasCopy, type Contents, type Widget } from "./canvas-copy";
import { api } from "./server";
import { type Edit, isSame } from "./types";

const NOT_STORED = "The canvas has changes that z1 chat has not stored yet";
export const UNREAD_EDITS =
  "Nothing was changed, because that would drop edits of the user's. Call read_canvas first.";

/** What the user and Claude can do to a session's canvas. */
export class Canvas extends CanvasCopy {
  hasUnsavedEdits(widgets = this.widgets): boolean {
    return widgets.some(({ id }) => Object.hasOwn(this.shown.unsaved, id));
  }

  edit({ id, kind }: Widget, edit: Edit): void {
    this.change(({ widgets, unsaved }) => {
      const widget = widgets.find((each) => each.id === id && each.kind === kind);
      const edits = widget && edit(widget.props);
      if (!edits) return;
      const edited = { ...widget, props: { ...widget.props, ...edits } };
      return {
        widgets: widgets.with(widgets.indexOf(widget), edited),
        unsaved: { ...unsaved, [id]: "unread" },
      };
    });
  }

  remove(seen: Widget[]): void {
    this.change((before) => {
      const going = before.widgets.filter(({ id }) => seen.some((each) => each.id === id));
      if (!going.every((widget) => isAmong(seen, widget))) return;
      return replaced(
        before,
        before.widgets.filter((widget) => !going.includes(widget)),
      );
    });
  }

  readForClaude(call: string): string {
    const seen = this.widgets;
    this.change(({ widgets, unsaved }) => {
      const read = widgets.filter((each) => unsaved[each.id] === "unread" && isAmong(seen, each));
      return { unsaved: { ...unsaved, ...Object.fromEntries(read.map(({ id }) => [id, "read"])) } };
    }, call);
    return JSON.stringify(seen);
  }

  /** Every tab serves the call, and the first one counts. */
  changeForClaude(call: string, make: (widgets: Widget[]) => [Widget[], result: string]): string {
    return this.change((before) => {
      const [widgets, result] = make(before.widgets);
      const going = before.widgets.filter((widget) => !widgets.includes(widget));
      if (going.some(({ id }) => before.unsaved[id] === "unread")) return { result: UNREAD_EDITS };
      return { ...replaced(before, widgets), result };
    }, call);
  }

  /** For what would otherwise act on values that the user no longer sees. */
  async requireStored(consequence: string): Promise<void> {
    if (!(await this.store())) throw new Error(`${NOT_STORED}, so ${consequence}. Try again.`);
  }

  async savedNames(): Promise<string[]> {
    return (await api<{ names: string[] }>("GET", `${this.path}/canvases`)).names;
  }

  async save(name: string): Promise<void> {
    await this.requireStored("it was not saved");
    await api("POST", `${this.path}/canvases/save`, { name, revision: this.shown.revision });
    await this.refresh();
  }

  async load(name: string): Promise<void> {
    await this.requireStored("nothing was loaded");
    const { revision } = this.shown;
    this.adopt(await api("POST", `${this.path}/canvases/load`, { name, revision }));
  }

  async delete(name: string): Promise<void> {
    await api("POST", `${this.path}/canvases/delete`, { name });
  }
}

function isAmong(widgets: Widget[], widget: Widget): boolean {
  return widgets.some((each) => each.id === widget.id && isSame(each, widget));
}

/** A widget's edits go with it. */
function replaced(before: Contents, widgets: Widget[]): Partial<Contents> {
  const staying = widgets.filter((widget) => before.widgets.includes(widget)).map(({ id }) => id);
  const unsaved = Object.entries(before.unsaved).filter(([id]) => staying.includes(id));
  return { widgets, unsaved: Object.fromEntries(unsaved) };
}
