import type { PerformClick } from "../../protocol.gen";
import { fieldValue, isToggle } from "../naming";
import { type Action, named } from "./action";

export async function click(action: Action, given: PerformClick): Promise<void> {
  const aim = await action.aim(given.selector, given.nth);
  const how = `${given.double ? "double-" : ""}${given.button === "left" ? "" : `${given.button}-`}`;
  action.did = `${how}clicked ${named(aim)}`;
  await action.hands.click(aim.point, given.button, given.double ? 2 : 1);
  if (isToggle(aim.element)) {
    await action.watch.rendered();
    action.did += `, now ${fieldValue(aim.element) ? "checked" : "unchecked"}`;
  }
}
