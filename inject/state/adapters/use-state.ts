import { isAppState } from "../../react/hooks";
import { hookStateName } from "../component-names";
import type { Adapter } from "../store";

export const useStateStores: Adapter = (components) =>
  components.flatMap((component) =>
    component.hooks
      .filter((hook) => component.isOwn && hook.kind === "useState" && isAppState(hook))
      .map((hook) => ({
        name: hookStateName(component, hook),
        kind: "useState",
        read: () => hook.slot.memoizedState,
        write: (value) => hook.slot.queue?.dispatch?.(() => value),
      })),
  );
