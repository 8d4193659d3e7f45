// Tells controls apart by the code that they run.
import type { Adapter } from "../frameworks/adapter";
import { hash } from "../sweep/hash";

const OF_A_USE = /^on(Click|Press|Select|Submit|Command|Toggle|\w*Change|Update:\w+)$/;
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
  const props = adapters.flatMap((each) => each.propsAround?.(element) ?? []);
  const given = props.flatMap((each) => Object.entries(each ?? {}));
  const handlers = given.flatMap(([name, value]) => (OF_A_USE.test(name) ? value : []));
  return [(element as HTMLElement).onclick, ...handlers]
    .filter((each) => typeof each === "function")
    .join()
    .concat(clickCodeIn(element));
}

/** As Alpine, Livewire, Datastar and Stimulus have it in an attribute. */
export function clickCodeIn(element: Element): string {
  const isCode = ({ name, value }: Attr) =>
    ON_CLICK.test(name) || (name === "data-action" && value.includes("click->"));
  return [...element.attributes].find(isCode)?.value ?? "";
}
