// Controls that show only while the pointer is on their row.
import { isAtHand, lineage } from "../dom/tree";
import { attempt } from "../patch";

const BY_A_CLASS = /hover\S*:(flex|block|inline|grid|visible|pointer-events-auto)/;

/** Gives the element to point at, for one that is hidden until then. */
export function hoverTest(): (element: Element) => Element | undefined {
  let revealed: string[] | undefined;
  const isRevealed = (box: Element) => {
    revealed ??= [...document.styleSheets].flatMap(selectorsIn);
    const isStyled = revealed.some((selector) => attempt(() => box.matches(selector)));
    return isStyled || BY_A_CLASS.test(box.getAttribute("class") ?? "");
  };
  return (element) => {
    const above = lineage(element);
    const shown = above.findIndex(isAtHand);
    const outermost = above[shown - 1];
    const staysClosed = (box: Element) =>
      getComputedStyle(box).display === "none" && !isRevealed(box);
    const isOnHover =
      outermost && isRevealed(outermost) && !above.slice(0, shown).some(staysClosed);
    return isOnHover ? above[shown] : undefined;
  };
}

/** Of what a rule shows on hover, less that condition. Another origin's sheet cannot be read. */
function selectorsIn(parent: CSSStyleSheet | CSSGroupingRule): string[] {
  return [...(attempt(() => parent.cssRules) ?? [])].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule))
      return rule instanceof CSSGroupingRule ? selectorsIn(rule) : [];
    const { display, visibility, pointerEvents } = rule.style;
    const shows =
      (display && display !== "none") || visibility === "visible" || pointerEvents === "auto";
    const general = rule.selectorText.replaceAll(":hover", ":not(:root)");
    return shows && general !== rule.selectorText ? [general] : [];
  });
}
