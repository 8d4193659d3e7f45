// The name of a control that has only a picture.
import { stableId } from "../dom/naming";
import type { Adapter } from "../frameworks/adapter";

const ICON_CLASS =
  /^(?:lucide|fa|bi|mdi|ion|pi|ti|ri|icon|anticon|feather|i-\w+)[-:](?!icon$|solid$|regular$|fw$|\w\w$)(.+)/;
/** As in `FaRegTrashAlt`, `IconTrash` and `TrashIcon`. */
const ICON_COMPONENT =
  /^(?:Icon|(?:[A-Z][a-z]|Vsc)(?=[A-Z])(?:Outline|Fill|Reg|Solid)?)([A-Z]\w+)$|^(\w+)Icon$/;
const OF_EVERY_ICON = /^(Base|Svg|Lucide|Wrapper)$/;

/** What a control with no words is known by: its tooltip, its icon's name, or its own id. */
export function iconOf(element: Element, adapters: Adapter[]): string {
  const tip = element.closest("[title], [data-tip], [data-tooltip]");
  const told = ["title", "data-tip", "data-tooltip"].map((name) => tip?.getAttribute(name));
  const names = [element, ...element.querySelectorAll("*")].flatMap((each) => [
    ...[...each.classList].map((name) => ICON_CLASS.exec(name)?.[1]),
    each.localName.includes("icon") && each.getAttribute("name"),
    each.getAttribute("data-icon"),
    each.getAttribute("data-testid")?.match(/^(\w+)Icon$/)?.[1],
  ]);
  const icon = names.find(Boolean) ?? componentOfTheIcon(element, adapters);
  const ids = ["data-testid", "data-test", "data-cy"].map((name) => element.getAttribute(name));
  // What follows its words is often its record's id.
  const id = ids.find(Boolean)?.replace(/[-_][^-_]*\d.*/, "") ?? stableId(element);
  return told.find(Boolean) ?? (icon ? `${icon.replaceAll("-", " ")} icon` : (id ?? ""));
}

function componentOfTheIcon(element: Element, adapters: Adapter[]): string | undefined {
  const drawing = element.querySelector("svg");
  const names = drawing ? adapters.flatMap((each) => each.namesAround?.(drawing) ?? []) : [];
  const words = names.flatMap((each) => ICON_COMPONENT.exec(each)?.slice(1) ?? []);
  const name = words.find((each) => each && !OF_EVERY_ICON.test(each));
  return name?.replace(/\B[A-Z]/g, "-$&").toLowerCase();
}
