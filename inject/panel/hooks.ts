// Only layout effects are used in the panel: Preact times the others with the app's own timers.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Store } from "./store";

/** The time now. Renders again every `ms` while `running`. */
export function useClock({ agent: { natives } }: Store, ms: number, running: boolean): number {
  const [ticks, setTicks] = useState(0);
  useLayoutEffect(() => {
    if (!running || natives.isHidden()) return;
    const timer = natives.setTimeout(() => setTicks(ticks + 1), ms);
    return () => natives.clearTimeout(timer);
  });
  return natives.now();
}

/** A ref for a scrolling list that follows its newest row, unless the user has scrolled up. */
export function useFollowing() {
  const list = useRef<HTMLDivElement>(null);
  const before = list.current;
  const atEnd = !before || before.scrollHeight - before.scrollTop - before.clientHeight < 8;
  useLayoutEffect(() => {
    if (atEnd && list.current) list.current.scrollTop = list.current.scrollHeight;
  });
  return list;
}

/** A ref for the element that takes the focus when its component appears. */
export function useFirstFocus<Target extends HTMLElement>(wanted = true) {
  const target = useRef<Target>(null);
  useLayoutEffect(() => {
    if (wanted) target.current?.focus({ preventScroll: true });
  }, []);
  return target;
}
