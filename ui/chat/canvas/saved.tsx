import { useEffect, useState } from "preact/hooks";
import { Submit } from "../asks/kind";
import type { Canvas } from "../model/canvas";
import type { Widget } from "../model/canvas-copy";
import type { Attempt } from "../model/types";

export function mayDrop(canvas: Canvas, widgets: Widget[], action: string): boolean {
  const question = `${action}? You will lose edits that you have not saved.`;
  return !canvas.hasUnsavedEdits(widgets) || confirm(question);
}

export function Saved({ canvas, attempt }: { canvas: Canvas; attempt: Attempt }) {
  const [names, setNames] = useState<string[]>([]);
  const [name, setName] = useState("");
  const after = (action: Promise<void>) =>
    attempt(action.then(() => canvas.savedNames()).then(setNames));
  useEffect(() => void after(Promise.resolve()), []);
  return (
    <Submit onSubmit={() => after(canvas.save(name).then(() => setName("")))}>
      <div class="actions">
        <input
          aria-label="Canvas name"
          placeholder="Name this canvas"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button type="submit" class="primary" disabled={!name.trim() || !canvas.widgets.length}>
          {names.includes(name.trim()) ? "Replace" : "Save"}
        </button>
      </div>
      {names.map((saved) => (
        <div key={saved} class="actions">
          <span class="subject">{saved}</span>
          <button
            type="button"
            aria-label={`Load ${saved}`}
            onClick={() =>
              mayDrop(canvas, canvas.widgets, `Load "${saved}"`) && after(canvas.load(saved))
            }
          >
            Load
          </button>
          <button
            type="button"
            aria-label={`Delete ${saved}`}
            onClick={() => confirm(`Delete "${saved}" for good?`) && after(canvas.delete(saved))}
          >
            Delete
          </button>
        </div>
      ))}
    </Submit>
  );
}
