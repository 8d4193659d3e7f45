import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";

/** A popover under its button. Its content is made anew each time it opens. */
export function Menu({ label, children }: { label: string; children: ComponentChildren }) {
  const id = useId();
  const [place, setPlace] = useState<{ top: number; right: number }>();
  const toggle = ({ newState, currentTarget }: ToggleEvent) => {
    const button = (currentTarget as Element).previousElementSibling?.getBoundingClientRect();
    const under = button && { top: button.bottom + 6, right: innerWidth - button.right };
    setPlace(newState === "open" ? under : undefined);
  };
  return (
    <>
      <button type="button" class="quiet" popovertarget={id}>
        {label}
      </button>
      <div
        id={id}
        class="menu"
        popover="auto"
        style={place && { top: `${place.top}px`, right: `${place.right}px` }}
        onBeforeToggle={toggle}
      >
        {place && children}
      </div>
    </>
  );
}
