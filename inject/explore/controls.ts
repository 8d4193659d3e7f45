// The tabs, buttons, selects, fields and forms of a page, with one standing for those of alike rows.
import {
  isDisabled,
  isEditor,
  isToggle,
  nameOf,
  roleOf,
  shorten,
  tagOf,
  textOf,
  tidy,
} from "../dom/naming";
import { everyElement } from "../dom/selectors";
import { selectorFor } from "../dom/stable-selector";
import { is, isAtHand, lineage } from "../dom/tree";
import type { Adapter } from "../frameworks/adapter";
import type { Control, ScreenContent } from "../protocol.gen";
import { isOfTheApp, isRow, LIVE, OVERLAYS } from "../sweep/surroundings";
import { coverTest, dialogTest, isFixed } from "./covers";
import { EDITORS_TOOLBARS, onlyFormats } from "./editors";
import * as forms from "./forms";
import { clickCodeIn, codeReader, handlesPointing } from "./handlers";
import { hoverTest } from "./hovering";
import { iconOf } from "./icons";
import { choosesALanguage } from "./languages";
import { blockReader, isInLayout, TEXTS_OF_A_RECORD } from "./layout";
import { ASKS_FOR_A_FRAGMENT, actsOnThePage, filterOf } from "./links";
import { locatorOf, tagPathOf } from "./locators";
import { isADay } from "./pop-up-fields";
import { valueFor } from "./values";

const CHOICES = "[role=tab], [role^=menuitem], [role=radio], [type=radio]";
const PRESSED = `button, summary, a[href], [onclick], [role=button], [role=switch], [role=option],
  [role=checkbox], [role=combobox]:not(input, select), [type=checkbox], ${CHOICES},
  input:is([type=submit], [type=button], [type=image]), :is(${ASKS_FOR_A_FRAGMENT}):not(input, select, textarea)`;
/** Their controls only change what is drawn. */
const DRAWINGS = `svg, .modebar, .apexcharts-canvas, .highcharts-container, .recharts-wrapper,
  [_echarts_instance_], .leaflet-control-container, .mapboxgl-map, .maplibregl-map, .ol-viewport`;
const CELLS = "td, th, [role=cell], [role=gridcell]";
const A_ROW = "a row";
/** As in z1py/contract/controls.py. */
const COVERED = "a dialog covers it";
const MOST_UNLIKE = 8; // More buttons than this in one place are a list of records.
const MOST_ALIKE = 40;
const LEAST_TO_SCROLL = 100;
const LONGEST_LABEL = 80; // A longer text is a record's own.
const MAX_CONTROLS = 500;

export function controls(
  adapters: Adapter[],
  pointerListeners?: WeakSet<EventTarget>,
): Pick<ScreenContent, "controls" | "controls_left_out"> {
  const codeOf = codeReader(adapters);
  const revealerOf = hoverTest();
  const isOnHover = (element: Element) => element.matches(PRESSED) && revealerOf(element);
  const elements = everyElement();
  const all = elements.filter(
    (each) => isControl(each) && (isShown(each) || isOnHover(each)) && isOffered(each),
  );
  const places = byPlace(all);
  const first = new Set([...places.values()].flatMap((each) => each.slice(0, MOST_ALIKE)));
  const shown = all.filter((each) => first.has(each));
  const pressed = shown.filter((each) => !each.matches(forms.FIELDS) || each.matches(PRESSED));
  const formsByButton = new Map(pressed.map((each) => [each, forms.formOf(each)]));
  // A field that only lies near a button may well send by itself, as a filter does.
  const whole = [...new Set(formsByButton.values())].flatMap((box) =>
    box?.matches(forms.WHOLE) ? [box] : [...(box?.querySelectorAll("form") ?? [])],
  );
  const filled = whole.flatMap(forms.fieldsIn).filter((each) => !forms.maySendItself(each));
  // Z1 does not fill these, but they are a form's, and would send nothing by themselves.
  const isIdle = (each: Element) =>
    ((each.matches(forms.FIELDS) && isDisabled(each)) || hiddenToggleOf(each)?.closest("form")) &&
    whole.some((box) => box.contains(each));
  const isOfAForm = (each: Element) =>
    filled.includes(each) || forms.isFurtherText(each) || isIdle(each);
  const alone = shown.filter((each) => forms.isSearch(each) || !isOfAForm(each));
  const alike = byPlace(alone);
  const found = new Map<string, Control>();
  const leftOut = new Set<string>();
  const isCovered = coverTest();
  const isInADialog = dialogTest(shown, isCovered);
  const blockOf = blockReader();
  for (const element of alone) {
    const neighbours = alike.get(tagPathOf(element)) ?? [];
    const ofTheSameCode = neighbours.filter((each) => codeOf(each) === codeOf(element));
    const name = nameWithoutRecord(element, ofTheSameCode, adapters);
    if (onlyFormats(element, name)) continue;
    // Filling its form may enable it, unless it is at work.
    const isOff = takesNoClick(element) && (!formsByButton.get(element) || /(…|\.{3})$/.test(name));
    const obstacle = isCovered(element) ? COVERED : isOff ? "it is disabled" : null;
    const looks = likenessOf(element, name, neighbours, formsByButton.get(element));
    const likeness = `${looks} ${codeOf(element)}`;
    const twin = found.get(likeness);
    // Those past the first few of one place are taken to be like the last of them.
    const place = places.get(tagPathOf(element)) ?? [];
    const unread = element === place[MOST_ALIKE - 1] ? place.length - MOST_ALIKE : 0;
    const others = (twin ? (twin.alike ?? 0) + 1 : 0) + unread;
    if (twin) twin.alike = others;
    else if (found.size >= MAX_CONTROLS) leftOut.add(likeness);
    if ((twin && !twin.obstacle) || leftOut.has(likeness)) continue;
    const is_in_layout = isInLayout(element, codeOf(element) !== 0);
    const particular = describe(element, formsByButton.get(element), neighbours);
    const row = isShown(element) ? undefined : revealerOf(element);
    const where = row
      ? { at: { selector: selectorFor(element) }, shown_by: { selector: selectorFor(row) } }
      : { at: locatorOf(element) };
    const common = { name, likeness, code: codeOf(element), is_in_layout, alike: others, ...where };
    found.set(likeness, {
      ...common,
      ...particular,
      obstacle,
      is_in_dialog: isInADialog(element),
      block: blockOf(element),
    });
  }
  const listening = elements.filter(
    (e) => pointerListeners?.has(e) || handlesPointing(e, adapters),
  );
  const rows = pointing(listening.filter((each) => isOffered(each) && !isCovered(each)));
  return {
    controls: [...found.values(), ...rows, ...scrolling()],
    controls_left_out: leftOut.size,
  };
}

function takesNoClick(element: Element): boolean {
  const isInert = element.matches("a") && getComputedStyle(element).pointerEvents === "none";
  return isInert || isDisabled(element);
}

function byPlace(elements: Element[]): Map<string, Element[]> {
  const groups = new Map<string, Element[]>();
  for (const element of elements) {
    const path = tagPathOf(element);
    if (!groups.get(path)?.push(element)) groups.set(path, [element]);
  }
  return groups;
}

function isControl(element: Element): boolean {
  if (is(element, "a") && element.href) return element.role === "tab" || actsOnThePage(element);
  if (element.matches("[type=reset], [readonly], [aria-hidden=true]")) return false;
  if (element.parentElement?.closest(`${DRAWINGS}, ${EDITORS_TOOLBARS}`)) return false;
  // One with a trigger of its own is sent by a timer, a field or the view.
  const isUntouched = element.matches(
    "[hx-trigger]:not([hx-trigger*=click], button, input, select)",
  );
  if (isUntouched || element.matches("form")) return false;
  if (element.matches(`${PRESSED}, ${forms.FIELDS}`) || clickCodeIn(element)) return true;
  if (hiddenToggleOf(element)) return true;
  // React gives `onclick` to whatever has a handler.
  if (element.matches("li, tr") && (element as HTMLElement).onclick) return true;
  // Such as a card with a click handler.
  const points = (each: Element | null) => each && getComputedStyle(each).cursor === "pointer";
  // A toast's own click only closes it.
  const isPart =
    element.matches("label, option, [role=alert]") ||
    element.querySelector("a[href], input, [role=alert]");
  return Boolean(
    points(element) && !points(element.parentElement) && !isPart && !onlyWraps(element),
  );
}

/** Its label is drawn in its place. */
function hiddenToggleOf(label: Element): Element | undefined {
  const field = is(label, "label") ? label.control : null;
  return field?.matches("[type=checkbox], [type=radio]") && !isAtHand(field) ? field : undefined;
}

/** All that it says is said by the controls inside it. */
function onlyWraps(element: Element): boolean {
  const inner = [...element.querySelectorAll(PRESSED)];
  const bare = (each: Element[]) => each.map(textOf).join("").replace(/\s/g, "");
  const pictures = [...element.querySelectorAll("img, video, canvas")];
  const showsMore = pictures.some((each) => !inner.some((control) => control.contains(each)));
  return inner.length > 0 && !showsMore && bare(inner) === bare([element]);
}

function isOffered(element: Element): boolean {
  const isChosen = element.matches("[role=tab][aria-selected=true], [type=radio]:checked");
  return !isChosen && lineage(element).every(isOfTheApp);
}

function isShown(element: Element): boolean {
  return isAtHand(element.matches("[type=file]") ? (element.parentElement ?? element) : element);
}

/** A row may be given its buttons only once the pointer is on it. A tooltip's owner is no row. */
function pointing(listening: Element[]): Control[] {
  const rows = listening.filter((each) => {
    const row = isAtHand(each) && !each.closest(`${PRESSED}, ${DRAWINGS}, ${LIVE}`) && rowOf(each);
    return row && textOf(each) && textOf(each) === textOf(row);
  });
  return [...byPlace(rows)].flatMap(([place, [first]]) =>
    first ? [{ kind: "row", name: A_ROW, likeness: `row ${place}`, at: locatorOf(first) }] : [],
  );
}

/** Where more may come into view. A panel may scroll in the page's place. */
function scrolling(): Control[] {
  const isLong = (box: Element) => box.scrollHeight > box.clientHeight + LEAST_TO_SCROLL;
  const scrolls = (box: Element) => /auto|scroll/.test(getComputedStyle(box).overflowY);
  const middle = document.elementFromPoint(innerWidth * 0.6, innerHeight / 2);
  const panel = middle && lineage(middle).find((each) => isLong(each) && scrolls(each));
  const box = panel ?? document.scrollingElement;
  if (!box || !isLong(box)) return [];
  const selector = box.matches("html, body") ? "" : selectorFor(box);
  return [{ kind: "scroll", name: "to the end", likeness: `scroll ${selector}`, at: { selector } }];
}

function describe(
  element: Element,
  form: Element | undefined,
  neighbours: Element[],
): Pick<Control, "kind"> & Partial<Control> {
  if (form) {
    const is_search = forms.fieldsIn(form).some(forms.isSearch);
    return { kind: "form", is_search, must_send: is(form, "form"), ...forms.filling(form) };
  }
  if (element.matches("[type=file]")) return { kind: "file", files: [forms.fileFor(element)] };
  if (is(element, "select"))
    return { kind: "select", options: [...forms.otherOptions(element), element.value] };
  if (element.matches("input[role=combobox]") || forms.isText(element)) return fieldOf(element);
  const others = neighbours.filter((each) => each !== element && !isDisabled(each));
  const rival = others.find((each) => neighbours.indexOf(each) > neighbours.indexOf(element));
  const chosen = element.parentElement?.querySelector("[role=tab][aria-selected=true]");
  const next = rival ?? others.at(-1) ?? chosen;
  return { kind: roleOf(element) === "tab" ? "tab" : "button", rival: next && locatorOf(next) };
}

/** One in a form that has no button stands for that form, which Enter sends. */
function fieldOf(element: Element): Pick<Control, "kind"> & Partial<Control> {
  const is_search = forms.isSearch(element) || forms.asksWhileTyping(element);
  const form = element.closest("form");
  if (form && !is_search && !element.matches("[hx-get]") && forms.fieldsIn(form).length > 1)
    return { kind: "form", has_button: false, must_send: true, ...forms.filling(form) };
  const value = valueFor(element as HTMLInputElement, 0);
  return { kind: "field", is_search, must_send: Boolean(form), values: [{ selector: "", value }] };
}

/** The steps of a wizard share their button, and differ in their fields. */
function likenessOf(element: Element, name: string, neighbours: Element[], form?: Element): string {
  const filter = is(element, "a") && filterOf(element);
  if (filter) return `${tagPathOf(element)} ${filter}`;
  if (element.matches("[type=radio]") && !nameOf(element)) return `${tagPathOf(element)} ${name}`;
  if (isADay(element)) return `${tagPathOf(element)} a day`;
  if (choosesALanguage(element, neighbours)) return `${tagPathOf(element)} a language`;
  if (element.closest("[role=listbox] [role=option]")) return `${tagPathOf(element)} an option`;
  const fields = form && !rowOf(element) ? forms.fieldsIn(form).map(forms.fieldName) : [];
  const place =
    name === A_ROW && !rowOf(element) ? tagPathOf(element) : placeOf(element, neighbours);
  // A dialog's "Delete" may have the same tags above it as the one that has opened it.
  const layer = lineage(element).findIndex(isFixed);
  return `${place} ${layer} ${[name, ...fields].join().replace(/\d+/g, "0")}`;
}

/** Controls in rows are told apart by their place in the row, and all others from each other. */
function placeOf(element: Element, neighbours: Element[]): string {
  const row = rowOf(element);
  const path = tagPathOf(element);
  const inRow = row ? neighbours.filter((each) => row.contains(each)) : neighbours;
  const twins = row ? inRow : inRow.filter((each) => nameOf(each) === nameOf(element));
  return `${path} ${Math.min(twins.indexOf(element), MOST_UNLIKE)}`;
}

function rowOf(element: Element): Element | undefined {
  const isRepeated = (each: Element) => (each.parentElement?.childElementCount ?? 0) > 2;
  const above = lineage(element);
  const dialog = above.findIndex((each) => each.matches(OVERLAYS)); // Its backdrop is no twin.
  return (dialog < 0 ? above : above.slice(0, dialog)).find(
    (e) =>
      (isRow(e) && !e.matches(CELLS) && (e.matches("li, tr, [role]") || isRepeated(e))) ||
      isARepeatedComponent(e),
  );
}

/** Angular's rows have a tag of their own, and need no class. A library's button has one too. */
function isARepeatedComponent(element: Element): boolean {
  const isAsItself = (other: Element | null) => other?.localName === element.localName;
  const hasTwin =
    isAsItself(element.nextElementSibling) || isAsItself(element.previousElementSibling);
  return hasTwin && element.localName.includes("-") && Boolean(element.querySelector("a[href]"));
}

/** "Remove Fern" is "Remove", and one of 50 buttons that each name a record is "a row". */
function nameWithoutRecord(element: Element, neighbours: Element[], adapters: Adapter[]): string {
  const isField = element.matches("input, select, textarea") || isEditor(element);
  const field = isField ? element : textOf(element) ? undefined : hiddenToggleOf(element);
  const own = field ? forms.fieldName(field) : nameOf(element) || textOf(element);
  const isBare = isToggle(element) && !nameOf(element) && !rowOf(element);
  const name = (isBare && textBeside(element)) || own;
  const row = rowOf(element);
  const walker = row && document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let [general, texts] = [name, 0];
  while (walker?.nextNode()) {
    const text = tidy(walker.currentNode.nodeValue ?? "");
    texts += Number(text.length > 1);
    if (text.length > 1 && !element.contains(walker.currentNode)) general = without(text, general);
  }
  // The item of a menu has a label, and perhaps a hint.
  if (row === element && texts >= TEXTS_OF_A_RECORD && !element.matches(CHOICES)) return A_ROW;
  if (row && !isField && textOf(element).length > LONGEST_LABEL) return A_ROW;
  if (general === name && neighbours.length > MOST_UNLIKE && !element.matches(CHOICES)) {
    const isCommon = neighbours.filter((each) => nameOf(each) === name).length > 1;
    if (!isCommon && !element.closest("[role=toolbar], nav")) return A_ROW;
  }
  // A row may well repeat its button's label, in a tooltip or a status.
  const isOwnLabel = neighbours.every((each) => nameOf(each) === nameOf(element));
  const words = tidy((tidy(general) || (isOwnLabel ? name : "")).replace(/\p{Co}/gu, ""));
  if (name && !tidy(general) && !isOwnLabel) return A_ROW;
  const icon = /\p{L}|\p{Extended_Pictographic}/u.test(words) ? "" : iconOf(element, adapters);
  return shorten(tidy(`${icon} ${words}`), 40) || roleOf(element) || tagOf(element);
}

/** Only whole words go, so "Mo" leaves "Month" alone. A script with no capitals may have no spaces. */
function without(words: string, name: string): string {
  const at = name.indexOf(words);
  if (at < 0) return name;
  const [before, after] = [name.slice(0, at), name.slice(at + words.length)];
  const joins = (pair: string) => /^(\p{Cased}{2}|\d{2})$/u.test(pair);
  const isWhole = !joins(before.slice(-1) + words[0]) && !joins(words.at(-1) + after.slice(0, 1));
  return before + (isWhole ? after : words + without(words, after));
}

/** Of a switch whose label is not tied to it. */
function textBeside(toggle: Element): string | undefined {
  const holdsNoOther = (box: Element) => box.querySelectorAll(PRESSED).length === 1;
  return lineage(toggle).slice(1).filter(holdsNoOther).map(textOf).find(tidy);
}
