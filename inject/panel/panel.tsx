import { useErrorBoundary, useRef } from "preact/hooks";
import { Launcher } from "./launcher";
import { Picker } from "./picker";
import type { Store } from "./store";
import { Window } from "./window";

export function Panel({ store }: { store: Store }) {
  // Uncaught, an error of the panel's would be reported as the app's.
  const [error, retry] = useErrorBoundary();
  const { open, theme } = store.layout;
  // The focus follows the user's opening and closing, and is never taken from the app on load.
  const toggled = useRef(false);
  const toggle = () => {
    toggled.current = true;
    store.arrange({ open: !open });
    if (error) retry();
  };
  const View = open && !error ? Window : Launcher;

  return (
    <div class={`theme ${theme}`}>
      <View store={store} takesFocus={toggled.current} onToggle={toggle} />
      {store.picking && !error && <Picker store={store} />}
    </div>
  );
}
