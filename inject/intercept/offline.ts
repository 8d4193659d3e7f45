// Tells the page that it is offline, for as long as a rule says so.
import type { Interest } from "../protocol.gen";

let isOffline = false;

export function followOffline(interest: Interest | null): void {
  if (isOffline === Boolean(interest?.offline?.length)) return;
  isOffline = !isOffline;
  if (isOffline) Object.defineProperty(navigator, "onLine", { value: false, configurable: true });
  else Reflect.deleteProperty(navigator, "onLine");
  dispatchEvent(new Event(isOffline ? "offline" : "online"));
}
