// Which of a run of like siblings a snapshot shows.
import { tidy } from "./naming";
import { isElement } from "./tree";

// Rows of data say little after the first few. Links and buttons that differ each say something.
const REPEATS = { above: 10, shown: 5 };
const DISTINCT = { above: 30, shown: 20 };
const FIELDS = "input, select, textarea, [contenteditable], [role=combobox], [role=checkbox]";
const CONTROLS = "a[href], button, [role]";

export interface Group {
  shown: Node[];
  folded: number;
}

export function groupsOf(siblings: Node[]): Group[] {
  if (siblings.length <= REPEATS.above) return [{ shown: siblings, folded: 0 }];
  const runs: { shape: string | null; nodes: Node[] }[] = [];
  for (const node of siblings) {
    const run = runs.at(-1);
    const isBlank =
      !isElement(node) && !(node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
    const shape = isElement(node) ? shapeOf(node) : null;
    if (run && (isBlank || (shape && shape === run.shape))) run.nodes.push(node);
    else runs.push({ shape, nodes: [node] });
  }
  return runs.map(({ nodes }) => fold(nodes));
}

/** Classes are left out, because striped rows differ in them. */
function shapeOf(element: Element): string {
  const inside = element.firstElementChild?.localName;
  return `${element.localName} ${element.role} ${element.childElementCount} ${inside}`;
}

function fold(nodes: Node[]): Group {
  const whole = { shown: nodes, folded: 0 };
  if (nodes.length <= REPEATS.above) return whole;
  const members = nodes.filter(isElement).filter((element) => element.checkVisibility());
  const limit = limitFor(members);
  if (!limit || members.length <= limit.above) return whole;
  const firstFolded = nodes.indexOf(members[limit.shown] as Node);
  return { shown: nodes.slice(0, firstFolded), folded: members.length - limit.shown };
}

function limitFor([first, second]: Element[]): typeof REPEATS | null {
  if (!first || !second) return null;
  if (first.matches("tr, [role=row]")) return REPEATS;
  const within = (element: Element, css: string) =>
    element.matches(css) ? [element] : [...element.querySelectorAll(css)];
  // A form's fields are never folded.
  if (within(first, FIELDS).length) return first.matches("li") ? DISTINCT : null;
  const words = (element: Element) =>
    tidy(
      within(element, CONTROLS)
        .map((each) => each.ariaLabel ?? each.textContent)
        .join(),
    );
  return words(first) === words(second) ? REPEATS : DISTINCT;
}
