import { Tag } from "../../react/fiber";
import { instanceName } from "../component-names";
import type { Adapter } from "../store";

interface Instance {
  state: unknown;
  setState(state: unknown): void;
}

export const classStores: Adapter = (components) =>
  components
    .filter(({ fiber, isOwn }) => isOwn && fiber.tag === Tag.Class && fiber.memoizedState)
    .map(({ fiber }) => {
      const instance = fiber.stateNode as Instance;
      return {
        name: `${instanceName(fiber)}.state`,
        kind: "class",
        read: () => instance.state,
        write: (state) => instance.setState(state),
      };
    });
