// What each adapter makes of a library's state. To support another library, add a file to
// adapters/ that exports an `Adapter`, and list it in discover.ts.
import type { AnyFunction } from "../../z1py/z1";
import type { StoreKind } from "../protocol.gen";
import type { Fiber } from "../react/fiber";
import type { Renderer } from "../react/hook";
import type { Hook } from "../react/hooks";
import type { StateCore } from "./install";

export interface Store {
  name: string;
  kind: StoreKind;
  read(): unknown;
  /** Replaces the whole value. For a store that cannot be written, the reason. */
  write: ((value: unknown) => unknown) | string;
  /** What z1_trigger can call, besides the functions in the value. */
  functions?: Record<string, AnyFunction>;
  /** Such as "loading", where the value alone would mislead. */
  status?: string;
  /** How the action log knows the store, if not by name. */
  logKey?: object;
}

export interface Component {
  fiber: Fiber;
  hooks: Hook[];
  renderer: Renderer | undefined;
  /** False if it is a library's. */
  isOwn: boolean;
}

export type Adapter = (components: Component[], core: StateCore) => Store[];
