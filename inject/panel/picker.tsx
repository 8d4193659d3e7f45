// Picking an element. A sheet lies over the whole page, so the app gets none of the input.

import { useLayoutEffect, useState } from "preact/hooks";
import { cut } from "../text";
import { inPixels } from "./geometry";
import { useFirstFocus } from "./hooks";
import type { Store } from "./store";

const PANEL = "z1-panel";
const LABEL_HEIGHT = 24;
const MAX_TEXT_LENGTH = 200;
const HINT = "Click an element, or use the arrow keys and Enter. Escape cancels.";

const STEPS: Record<string, (from: Element) => Element | null> = {
  ArrowUp: (from) => (from === document.body ? null : from.parentElement),
  ArrowDown: (from) => from.firstElementChild,
  ArrowLeft: (from) => from.previousElementSibling,
  ArrowRight: (from) => from.nextElementSibling,
};

function elementAt(event: MouseEvent, root: Document | ShadowRoot = document): Element | null {
  const found = root
    .elementsFromPoint(event.clientX, event.clientY)
    .find((each) => each.localName !== PANEL && each.getRootNode() === root);
  return (found?.shadowRoot && elementAt(event, found.shadowRoot)) || (found ?? null);
}

function inWords(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text is not what the user picked
  const shown = element instanceof HTMLElement ? element.innerText : "";
  const text = cut(element.ariaLabel ?? shown, MAX_TEXT_LENGTH)
    .replace(/\s+/g, " ")
    .trim();
  return text ? `${element.localName} "${text}"` : element.localName;
}

async function pick(store: Store, element: Element): Promise<void> {
  const [components, dom] = await Promise.all([
    store.agent.load("components"),
    store.agent.load("dom"),
  ]);
  const picked = { element: inWords(element), selector: dom.selectorFor(element) };
  await store.ask("panel_pick", { picked: { ...picked, ...(await components.describe(element)) } });
  store.pick = { selector: picked.selector };
  store.changed();
}

export function endPicking(store: Store, panel: ParentNode): void {
  store.setPicking(false);
  panel.querySelector<HTMLElement>(".start-picking")?.focus();
}

export function Picker({ store }: { store: Store }) {
  const sheet = useFirstFocus<HTMLButtonElement>();
  const [aimed, aim] = useState<Element | null>(null);

  function finish(element: Element | null): void {
    endPicking(store, sheet.current?.getRootNode() as ShadowRoot);
    if (element) pick(store, element).catch((error) => store.complain(error));
  }

  function takeKey(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (step) {
      const next = aimed ? step(aimed) : document.body;
      if (next && next.localName !== PANEL) {
        next.scrollIntoView({ block: "nearest" });
        aim(next);
      }
    } else if (["Enter", " "].includes(event.key)) {
      finish(aimed);
    } else if (event.key !== "Tab") {
      return;
    }
    event.preventDefault();
  }

  return (
    <>
      <button
        type="button"
        class="sheet"
        ref={sheet}
        onPointerMove={(event) => aim(elementAt(event))}
        onWheel={() => aim(null)}
        onClick={(event) => finish(elementAt(event))}
        onKeyDown={takeKey}
      >
        <span class="hint">{HINT}</span>
      </button>
      <div role="status">{aimed && <Highlight store={store} element={aimed} />}</div>
    </>
  );
}

function Highlight({ store, element }: { store: Store; element: Element }) {
  const [owner, setOwner] = useState("");
  const { left, top, width, height } = element.getBoundingClientRect();

  useLayoutEffect(() => {
    let isCurrent = true;
    setOwner("");
    store.agent
      .load("components")
      .then((components) => components.describe(element))
      .then(({ component, source }) => isCurrent && setOwner(`${component ?? ""} ${source ?? ""}`))
      .catch((error) => store.complain(error));
    return () => {
      isCurrent = false;
    };
  }, [element]);

  return (
    <>
      <div class="highlight" style={inPixels({ left, top, width, height })} />
      <div
        class="label"
        style={inPixels({ left: Math.max(0, left), top: Math.max(0, top - LABEL_HEIGHT) })}
      >
        <b>{element.localName}</b> {owner}
      </div>
    </>
  );
}
