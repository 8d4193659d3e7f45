// Tells controls apart by the code that they run.
import type { Adapter } from "../frameworks/adapter";
import { hash } from "../sweep/hash";

const OF_A_USE = /^on(Click|Press|Select|Submit|Command|Toggle|\w*Change|Update:\w+)$/;
const OF_POINTING = /^on(mouse|pointer)(enter|over)$/i;
const ON_CLICK = /^(@|x-on:|wire:|data-on[-:])click(?!.*(away|outside|self|window|document))/;
/** The rows of a list may each have their record written into the same code. */
const VALUES = /"[^"]*"|'[^']*'|\d+/g;

type CodeOf = (element: Element) => number;

/** A listener that only `addEventListener` knows cannot be read, and counts as no code. */
export function codeReader(adapters: Adapter[]): CodeOf {
  const known = new Map<Element, number>();
  return (element) => {
    const code = known.get(element) ?? hash(handlersOf(element, adapters).replace(VALUES, ""));
    known.set(element, code);
    return code;
  };
}

function handlersOf(element: Element, adapters: Adapter[]): string {
  const handlers = handlersNamed(OF_A_USE, element, adapters);
  return handlers.join().concat(clickCodeIn(element), markupCodeIn(element));
}

/** Of htmx and hyperscript. A button's address or selector names its record, so it is left out. */
function markupCodeIn(element: Element): string {
  const telling = element.matches("input") ? /^_|hx-(on|get)/ : /^_|hx-on/;
  const own = [...element.attributes].filter(({ name }) => /^(_$|(data-)?hx-)/.test(name));
  return own.map(({ name, value }) => (telling.test(name) ? value : name)).join();
}

export function handlesPointing(element: Element, adapters: Adapter[]): boolean {
  return handlersNamed(OF_POINTING, element, adapters).length > 0;
}

function handlersNamed(names: RegExp, element: Element, adapters: Adapter[]): unknown[] {
  const { onclick, onmouseenter, onmouseover } = element as HTMLElement;
  const own = { onClick: onclick, onmouseenter, onmouseover };
  return [own, ...adapters.flatMap((each) => each.propsAround?.(element) ?? [])]
    .flatMap((each) => Object.entries(each ?? {}))
    .flatMap(([name, value]) => (names.test(name) ? value : []))
    .filter((each) => typeof each === "function");
}

/** As Alpine, Livewire, Datastar and Stimulus have it in an attribute. */
export function clickCodeIn(element: Element): string {
  const isCode = ({ name, value }: Attr) =>
    ON_CLICK.test(name) || (name === "data-action" && value.includes("click->"));
  return [...element.attributes].find(isCode)?.value ?? "";
}
