import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./controls";
import { useLayer } from "./hooks";

/** Where each list had the focus before its pane, or one that replaced that pane, took it. */
const openers = new WeakMap<Element, HTMLElement>();

/** In a narrow panel, lists.css lays the pane over its list. */
function coversItsList(pane: HTMLElement): boolean {
  return getComputedStyle(pane).position === "absolute";
}

/** Opens beside a list. When it closes, the focus goes back to where it was. */
export function SidePane(props: { title: string; onClose(): void; children: ComponentChildren }) {
  const pane = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const element = pane.current as HTMLElement;
    const split = element.parentElement as HTMLElement;
    const root = element.getRootNode() as ShadowRoot;
    if (root.activeElement) openers.set(split, root.activeElement as HTMLElement);
    element.querySelector("input")?.focus();
    return () => {
      if (!element.contains(root.activeElement)) return;
      // Only once the pane has gone can what it covered take the focus.
      queueMicrotask(() => {
        if (root.activeElement?.closest(".side")) return;
        (split.querySelector<HTMLElement>(".side .scroller") ?? openers.get(split))?.focus();
      });
    };
  }, []);

  useLayoutEffect(() => {
    const element = pane.current as HTMLElement;
    const isInList = element.previousElementSibling?.matches(":focus-within");
    if (isInList && coversItsList(element)) content.current?.focus();
  });

  useLayer(props.onClose);

  return (
    <section class="side" aria-label={props.title} ref={pane}>
      <div class="heading">
        <strong>{props.title}</strong>
        <IconButton icon="close" label="Close" onClick={props.onClose} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="scroller" tabIndex={0} ref={content}>
        {props.children}
      </div>
    </section>
  );
}
