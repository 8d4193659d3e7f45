// What an element is a part of: a row, a dialog, the navigation.
import type { Mark } from "../protocol.gen";
import { ERROR_FRAMES } from "./error-frames";

export const DEVELOPER_TOOLS = `.tsqd-parent-container, .ReactQueryDevtools, .TanStackRouterDevtools,
  [id^=__vue-devtools], [id^=nuxt-devtools], astro-dev-toolbar, #djDebug, #flDebug,
  #flDebugToolbar, .sf-toolbar, .phpdebugbar, .profiler-results, .mp-results, #debugbar`;
/** Z1's panel, and the overlays and tools that users never see. */
const NOT_THE_APP = `z1-panel, script, style, noscript, nextjs-portal, next-route-announcer,
  #svelte-announcer, #__next-route-announcer__, .nuxt-route-announcer,
  vite-error-overlay, ${ERROR_FRAMES}, ${DEVELOPER_TOOLS}`;
const ROWS = "li, tr, article, [role=row], [role=listitem]";
export const LAYOUT = "nav, [role=navigation], header, [role=banner], footer, aside";
export const OVERLAYS =
  "dialog, [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [popover]";
export const LIVE = "output, [role=alert], [role=status], [aria-live]:not([aria-live=off])";
const SUCCESS = "[class*=success i], [class*=positive], [data-type=success], [data-status=success]";
const MESSAGE = `[class*=toast i], [class*=alert i], [class*=message i], [class*=notif i],
  [class*=snack i], [class*=flash i], [data-sonner-toast], ${LIVE}`;
const LARGE_PARTS = "body > *, main, section, form, ul, ol, table, tbody";
const MOST_IN_A_BOX = 4;
const WIDGET = { width: 240, height: 120 };

export type Surroundings = Required<
  Pick<
    Mark,
    | "item"
    | "layer"
    | "is_in_row"
    | "is_navigation"
    | "is_announced"
    | "is_styled_as_success"
    | "is_in_layout"
    | "is_in_control"
  >
> & { isSmallBox: boolean };

export const OUTERMOST: Surroundings = {
  item: 0,
  layer: "page",
  is_in_row: false,
  is_navigation: false,
  is_announced: false,
  is_styled_as_success: false,
  is_in_layout: false,
  is_in_control: false,
  isSmallBox: false,
};

export function isOfTheApp(element: Element): boolean {
  return !element.matches(NOT_THE_APP);
}

export function isRow(element: Element): boolean {
  const isTwin = (other: Element | null) =>
    other?.localName === element.localName && other.classList[0] === element.classList[0];
  const hasTwin = isTwin(element.nextElementSibling) || isTwin(element.previousElementSibling);
  if (hasTwin && element.role === "tabpanel") return false;
  return element.matches(ROWS) || (hasTwin && Boolean(element.classList[0] && element.children[0]));
}

/** `above` is the slot of its parent, whose surroundings are `outer`. */
export function surroundingsOf(
  element: Element,
  style: CSSStyleDeclaration,
  { slot, above }: { slot: number; above: number },
  outer: Surroundings,
): Surroundings {
  // A row's own cells and boxes look like rows too.
  const beginsRow = outer.is_in_row ? element.matches(ROWS) : isRow(element);
  const itemOutsideRows = outer.isSmallBox ? above : slot;
  return {
    item: beginsRow ? slot : outer.is_in_row ? outer.item : itemOutsideRows,
    layer: layerOf(element, style) ?? outer.layer,
    is_in_row: beginsRow || outer.is_in_row,
    is_navigation: outer.is_navigation || element.matches("nav, [role=navigation], a[href]"),
    is_in_layout:
      (outer.is_in_layout || element.matches(LAYOUT)) && !element.closest("main, article"),
    is_in_control: outer.is_in_control || element.matches("button, label, option, [role=button]"),
    is_announced: outer.is_announced || element.matches(LIVE),
    is_styled_as_success:
      outer.is_styled_as_success || (element.matches(SUCCESS) && element.matches(MESSAGE)),
    isSmallBox: element.childElementCount <= MOST_IN_A_BOX && !element.matches(LARGE_PARTS),
  };
}

function layerOf(element: Element, style: CSSStyleDeclaration): Mark["layer"] | null {
  if (element.matches(OVERLAYS)) return "overlay";
  if (style.position !== "fixed") return null;
  const { width, height } = element.getBoundingClientRect();
  return width <= WIDGET.width && height <= WIDGET.height ? "widget" : "overlay";
}
