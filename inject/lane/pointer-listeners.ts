// Which elements listen for the pointer. No browser lets a script ask an element that.
import { patch } from "../patch";

const ENTERING = /^(mouse|pointer)(enter|over)$/;

export function watchPointerListeners(): WeakSet<EventTarget> {
  const listening = new WeakSet<EventTarget>();
  patch(EventTarget.prototype, "addEventListener", (proceed, [type], target) => {
    if (target instanceof Element && ENTERING.test(String(type))) listening.add(target);
    proceed();
  });
  return listening;
}
