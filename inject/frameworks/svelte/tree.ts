// The mounted components, pieced together from the elements that they have rendered.
import type { Scripts } from "../../sources/scripts";
import type { Instance } from "../common/instances";
import { nameOfFile } from "../common/named";
import {
  type Block,
  type Context,
  fileOf,
  isOwnFile,
  type Meta,
  metaOf,
  type Position,
} from "./internals";
import { propsOf, stateOf } from "./state";

export interface Mounted extends Instance {
  file: string;
  parent: Mounted | null;
  context: Context | undefined;
}

export class Tree {
  /** By the block that uses each. A root has none, and goes by its context or its file. */
  readonly #instances = new Map<unknown, Mounted>();

  constructor(private readonly scripts: Scripts) {
    for (const element of document.body.getElementsByTagName("*")) this.#around(metaOf(element));
  }

  get all(): Mounted[] {
    return [...this.#instances.values()];
  }

  writerOf(element: Element): Mounted | undefined {
    const meta = metaOf(element);
    const file = meta && writtenAt(meta)?.file;
    let instance = this.#around(meta);
    while (instance && instance.file !== file) instance = instance.parent;
    return instance ?? undefined;
  }

  #around(meta: Meta | undefined): Mounted | null {
    return meta ? this.#inside(meta.loc, meta.parent, meta.component ?? undefined) : null;
  }

  /** What lies directly in a component's block is written in that component's file. */
  #inside(start: Position, above: Block | null, given: Context | undefined): Mounted {
    let [{ file }, use] = [start, above];
    for (; use && use.type !== "component"; use = use.parent) file = use.file;
    const context = given && fileOf(given) === file ? given : undefined;
    const key = use ?? context ?? file;
    const known = this.#instances.get(key);
    if (known) return known;
    const instance: Mounted = {
      file,
      context,
      name: nameOfFile(file),
      isOwn: isOwnFile(file),
      key: null,
      parent: use && this.#inside(use, use.parent, context?.p ?? undefined),
      props: () => (context ? propsOf(context) : null),
      state: () => (context ? stateOf(context) : []),
      source: () => this.scripts.projectFile(file),
      usedAt: async () => (use && isOwnFile(use.file) ? placeText(use, this.scripts) : null),
    };
    this.#instances.set(key, instance);
    return instance;
  }
}

/** The element's own place or, if a library wrote it, that of the library's component in the app. */
export function writtenAt(meta: Meta): Position | undefined {
  return placesLeadingTo(meta)[0];
}

/** Its own, and the uses of the components around it, as far as they are the app's. */
export function placesLeadingTo({ loc, parent }: Meta): Position[] {
  const places = [loc];
  for (let use = parent; use; use = use.parent) if (use.type === "component") places.push(use);
  return places.filter(({ file }) => isOwnFile(file));
}

export async function placeText({ file, line }: Position, scripts: Scripts): Promise<string> {
  return `${(await scripts.projectFile(file)) ?? file}:${line}`;
}
