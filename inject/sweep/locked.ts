// Whether the user could press a control once more.
import { isDisabled } from "../dom/naming";
import { isVisible } from "../dom/tree";

/** A modal message takes the pointer from all of the page, which is no state of the control. */
export function isLocked(control: Element | undefined): boolean {
  if (!control?.isConnected || !isVisible(control)) return false;
  const takesNoPointer = (element: Element) => getComputedStyle(element).pointerEvents === "none";
  return isDisabled(control) || (takesNoPointer(control) && !takesNoPointer(document.body));
}
