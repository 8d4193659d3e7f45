// The <z1-panel> element: keeps it in the page, on top, and within the user's reach.
import type { Natives } from "../natives";
import palette from "../palette.css";
import components from "./styles/components.css";
import controls from "./styles/controls.css";
import frame from "./styles/frame.css";
import lists from "./styles/lists.css";
import network from "./styles/network.css";
import sweep from "./styles/sweep.css";

// Modal libraries put these on everything but their own dialog.
const DISABLING_ATTRIBUTES = ["inert", "aria-hidden"];
// Answering at once would hang the page if the app insisted on undoing it.
const REACTION_MS = 30;

export class Host {
  readonly element = document.createElement("z1-panel");
  /** A popover, so that no z-index, transform or overflow of the app's affects it. */
  readonly layer = document.createElement("div");
  #shown = false;
  #scheduled = false;
  #modals = new Set<Element>();
  #observer = new MutationObserver((records) => this.#notice(records.map((each) => each.target)));

  constructor(private readonly natives: Natives) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(palette + frame + controls + lists + network + components + sweep);
    const root = this.element.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    this.layer.className = "layer";
    this.layer.popover = "manual";
    root.append(this.layer);
    document.addEventListener("toggle", (event) => this.#notice(event.composedPath()), true);
    // Only the focus that it takes betrays a modal dialog in a shadow root.
    addEventListener("focusin", (event) => this.#notice(event.composedPath()), true);
  }

  show(shown: boolean): void {
    if (shown === this.#shown) return;
    this.#shown = shown;
    if (shown) {
      this.#modals = new Set(document.querySelectorAll("dialog:modal"));
      this.#place();
    } else {
      this.#observer.disconnect();
      this.element.remove();
    }
  }

  #notice(involved: EventTarget[]): void {
    if (!this.#shown) return;
    for (const each of involved) {
      if (each instanceof HTMLDialogElement && each.matches(":modal")) this.#modals.add(each);
    }
    if (this.#scheduled) return;
    this.#scheduled = true;
    this.natives.setTimeout(() => {
      this.#scheduled = false;
      if (this.#shown) this.#place();
    }, REACTION_MS);
  }

  /** Everything outside a modal dialog is inert, so the panel lodges in the topmost one. */
  #place(): void {
    this.#modals = new Set([...this.#modals].filter((dialog) => dialog.matches(":modal")));
    const modal = [...this.#modals].at(-1);
    const parent = modal ?? document.body;
    this.#observer.disconnect();
    for (const name of DISABLING_ATTRIBUTES) this.element.removeAttribute(name);
    if (parent && this.element.parentNode !== parent) parent.append(this.element);
    if (this.element.isConnected && !this.layer.matches(":popover-open")) this.layer.showPopover();

    // Watching every node come and go would slow the app's renders; the ancestors are enough.
    for (let node: Node | null = parent ?? document.documentElement; node; node = above(node)) {
      this.#observer.observe(node, { childList: true, attributeFilter: ["open"] });
    }
    this.#observer.observe(this.element, { attributeFilter: DISABLING_ATTRIBUTES });
  }
}

function above(node: Node): Node | null {
  return node instanceof ShadowRoot ? node.host : node.parentNode;
}
