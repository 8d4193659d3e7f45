import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Canvas } from "../model/canvas";
import type { Widget } from "../model/canvas-copy";
import { useObserved } from "../model/observable";
import type { Thread } from "../model/thread";
import { Menu } from "../shell/menu";
import { widgets } from "../widgets";
import { exportHtml, exportPng } from "./export";
import { mayDrop, Saved } from "./saved";

export function CanvasPane({ thread: { canvas, attempt } }: { thread: Thread }) {
  useObserved(canvas);
  const sheet = useRef<HTMLDivElement>(null);
  const [exporting, setExporting] = useState<{ run(sheet: HTMLElement): Promise<void> }>();
  useLayoutEffect(() => {
    if (!exporting || !sheet.current) return;
    void attempt(exporting.run(sheet.current)).then(() => setExporting(undefined));
  }, [exporting]);
  const count = canvas.widgets.length;
  useLayoutEffect(() => {
    sheet.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [canvas.widgets.at(-1)?.id]);
  const disabled = !count || Boolean(exporting);
  return (
    <section class="pane canvas" aria-label="Canvas">
      <header>
        <h2>Canvas</h2>
        <Menu label="Saved">
          <Saved canvas={canvas} attempt={attempt} />
        </Menu>
        {Object.entries({ PNG: exportPng, HTML: exportHtml }).map(([format, run]) => (
          <button
            type="button"
            class="quiet"
            aria-label={`Export as ${format}`}
            disabled={disabled}
            onClick={() => setExporting({ run })}
          >
            {format}
          </button>
        ))}
        <button
          type="button"
          class="quiet"
          disabled={disabled}
          onClick={() => remove(canvas, canvas.widgets, "Clear the canvas")}
        >
          Clear
        </button>
      </header>
      {canvas.isBehind && (
        <p class="banner bad" role="alert">
          Your latest changes are not stored yet. Keep this tab open while it tries again.
        </p>
      )}
      <div class="scroller">
        {!count && <p class="empty">Ask for a table, a chart or a page, and it appears here.</p>}
        <div class="sheet" ref={sheet}>
          {canvas.widgets.map((widget) => (
            <Frame key={widget.id} canvas={canvas} widget={widget} isStill={Boolean(exporting)} />
          ))}
        </div>
      </div>
    </section>
  );
}

function remove(canvas: Canvas, seen: Widget[], action: string): void {
  if (mayDrop(canvas, seen, action)) canvas.remove(seen);
}

function kindName(kind: string): string {
  if (kind === "json" || kind === "html") return kind.toUpperCase();
  return kind.charAt(0).toUpperCase() + kind.slice(1).replace("_", " ");
}

function Frame({ canvas, widget, isStill }: { canvas: Canvas; widget: Widget; isStill: boolean }) {
  const { kind, props } = widget;
  const View = widgets.find((known) => known.kind === kind)?.View;
  const title = String(props.title ?? kindName(kind));
  return (
    <article class="widget" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {!isStill && (
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${title}`}
            onClick={() => remove(canvas, [widget], `Remove ${title}`)}
          >
            ×
          </button>
        )}
      </header>
      {View ? (
        <View props={props} change={(edit) => canvas.edit(widget, edit)} isStill={isStill} />
      ) : (
        <p class="banner bad">This page has no {kind} widget.</p>
      )}
    </article>
  );
}
