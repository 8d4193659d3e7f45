// Which component wrote a piece of JSX, and whether that component is the app's or a library's.
import type { Writer } from "../../protocol.gen";
import { isLibraryFile } from "../../sources/script";
import { parseStack } from "../../sources/stack";
import { type Fiber, isComponent, nameOf } from "./fiber";

export type PlaceOf = (fiber: Fiber) => Promise<string | null>;

export interface JsxPlaces {
  /** Such as "src/App.jsx:12": where the fiber's JSX was written, if in the app's own code. */
  placeOf: PlaceOf;
  /** Whether the fiber's JSX is known to be a library's, as by a source map's `ignoreList`. */
  isLibraryJsx(fiber: Fiber): Promise<boolean>;
}

const SAMPLES = 3; // Of each component's elements.
const MAX_OWNERS = 30;
const MAX_WRITERS = 12;
/** A module served by itself, or a Turbopack chunk that is named after one of the app's folders. */
const OWN_SCRIPT = /\.(jsx|tsx?|mdx)(\?|$)|\/chunks\/(src|app|components)_/;

/** The components that wrote this JSX, nearest first. */
export function ownersOf(fiber: Fiber): Fiber[] {
  const owners: Fiber[] = [];
  for (let at = ownerOf(fiber); at && owners.length < MAX_OWNERS; at = ownerOf(at)) owners.push(at);
  return owners;
}

function ownerOf(fiber: Fiber): Fiber | null {
  return fiber._debugOwner ?? Reflect.get(fiber, "owner") ?? null;
}

export function isServerComponent(owner: Fiber): boolean {
  return owner.tag === undefined;
}

export function displayName(fiber: Fiber): string {
  return (isServerComponent(fiber) ? Reflect.get(fiber, "name") : nameOf(fiber)) || "Anonymous";
}

/** The app's own JSX that led to this fiber: a library's <button> leads to the app's <Button>. */
export async function writtenBy(
  fiber: Fiber,
  { placeOf, isLibraryJsx }: JsxPlaces,
): Promise<{ owner: Fiber | null; source: string | null }> {
  for (const at of [fiber, ...ownersOf(fiber)]) {
    if (isServerComponent(at) || hasLostItsPlace(at)) break;
    const source = await placeOf(at);
    if (!source && (!isInOwnScript(at) || (await isLibraryJsx(at)))) continue;
    const owner = ownerOf(at);
    if (owner || at === fiber) return { owner, source };
  }
  return { owner: ownerOf(fiber), source: null };
}

export async function writersOf(fiber: Fiber, placeOf: PlaceOf): Promise<Writer[]> {
  const found = [fiber, ...ownersOf(fiber)].slice(0, MAX_WRITERS).map(async (at) => {
    const stack = { _debugStack: Reflect.get(at, "debugStack") } as Fiber;
    const [source, owner] = [await placeOf(isServerComponent(at) ? stack : at), ownerOf(at)];
    return source ? { component: owner && displayName(owner), source } : [];
  });
  return (await Promise.all(found)).flat();
}

/** React 19 stops recording places after 10,000 elements in a second. */
function hasLostItsPlace(fiber: Fiber): boolean {
  return Boolean(fiber._debugStack?.stack?.includes("UnknownOwner"));
}

/** Needs no source map, so it is quick, and holds after an edit has made the map stale. */
function isInOwnScript({ _debugSource, _debugStack }: Fiber): boolean {
  const script = _debugSource?.fileName ?? parseStack(_debugStack?.stack ?? "")[1]?.url ?? "";
  return OWN_SCRIPT.test(script) && !isLibraryFile(script);
}

/**
 * The component types that are a library's: none of their JSX is in the app's code.
 * One that renders no JSX of its own is judged by where it is used.
 */
export async function libraryTypes(fibers: Fiber[], placeOf: PlaceOf): Promise<Set<unknown>> {
  const written = new Map<unknown, Fiber[]>();
  const used = new Map<unknown, Fiber[]>();
  for (const fiber of fibers) {
    if (isComponent(fiber)) sample(used, fiber.type, fiber);
    if (fiber._debugOwner) sample(written, fiber._debugOwner.type, fiber);
  }
  const library = new Set<unknown>();
  await Promise.all(
    [...used].map(async ([type, uses]) => {
      for (const fiber of written.get(type) ?? uses) {
        if (hasLostItsPlace(fiber) || isInOwnScript(fiber) || (await placeOf(fiber))) return;
      }
      library.add(type);
    }),
  );
  // With no source places at all, nothing tells the two apart.
  return library.size === used.size ? new Set() : library;
}

function sample(samples: Map<unknown, Fiber[]>, type: unknown, fiber: Fiber): void {
  const kept = samples.get(type) ?? [];
  if (kept.length < SAMPLES) samples.set(type, [...kept, fiber]);
}
