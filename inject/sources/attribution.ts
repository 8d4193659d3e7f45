// Names the component and the line behind a request. Where the evidence is not enough, it is null.
import type { Cause } from "../attribution/cause";
import type { RequestAttributed } from "../protocol.gen";
import { type Fiber, fiberOf, nameOf } from "../react/fiber";
import type { Components } from "./components";
import { declarationAround, type Frame, frameText, lineOf, mapStack } from "./frames";
import {
  holds,
  passerOf,
  passerOfHandler,
  queryKeys,
  rtkEndpoints,
  soleComponent,
} from "./holders";
import { type Place, placeText } from "./script";
import type { Scripts } from "./scripts";
import { namesUrl, passesOnItsParameter, soleLineIn } from "./wording";

const MAX_CARRIES = 30;
const MAX_REMEMBERED_STACKS = 500;

export type Attribution = Pick<RequestAttributed, "component" | "source" | "stack">;

interface AppFrame extends Frame {
  component: string | null;
  isInHook: boolean;
}

interface Stack {
  frames: AppFrame[];
  isWhole: boolean;
}

/** All that is known of how a request came about. */
interface Trail {
  url: URL;
  at: number;
  /** Innermost first. */
  frames: AppFrame[];
  /** The first of them, up to where a library or a gap comes between. */
  run: AppFrame[];
  fiber: Fiber | null;
  target: Fiber | null;
  isFromSwr: boolean;
}

export class Attributor {
  readonly #stacks = new Map<string, Stack>();
  /** The path of the first request that each cause was carried to. */
  readonly #claims = new WeakMap<Cause, string>();

  constructor(
    private readonly scripts: Scripts,
    private readonly components: Components,
  ) {}

  forgetStacks(): void {
    this.#stacks.clear();
  }

  async attribute(cause: Cause, url: URL): Promise<Attribution> {
    const trail = await this.#follow(cause, url);
    const { component, place } = await this.#blame(trail);
    const isExact = place && !("isAwaiting" in place && awaitsEarlierCall(place as Frame));
    const stack = [...new Set(trail.frames.map(frameText))];
    return { component, source: isExact ? placeText(place) : null, stack };
  }

  async #follow(first: Cause, url: URL): Promise<Trail> {
    const isFromSwr = /deps\/swr|useSWRHandler/.test(first.trace.stack ?? "");
    const { at } = first;
    const trail: Trail = { url, at, frames: [], run: [], fiber: null, target: null, isFromSwr };
    const awaiting: AppFrame[] = [];
    let cause: Cause | undefined = first;
    for (let carries = 0; cause && carries < MAX_CARRIES; carries++, cause = cause.parent) {
      const target = fiberOf(cause.target);
      this.components.meet(cause.fiber ?? target);
      const { frames, isWhole } = await this.#map(cause);
      if (carries && !this.#leadsTo(cause, frames, url)) break;
      if (!trail.frames.length) trail.run = firstRun(frames);
      trail.frames.push(...frames.filter((frame) => !frame.isAwaiting));
      awaiting.push(...frames.filter((frame) => frame.isAwaiting));
      if (!isWhole) return trail;
      trail.fiber = cause.fiber;
      trail.target ??= target;
      if (cause.fiber) return trail;
    }
    trail.frames.push(...awaiting);
    return trail;
  }

  /** Queues and batches send the requests of many callers from the callback of the first. */
  #leadsTo(cause: Cause, frames: AppFrame[], url: URL): boolean {
    const isMadeInReact = frames[0]?.depth === 0 && isReactCode(frames[0]);
    if (cause.made === "timer") return isMadeInReact;
    // A component's own signal is made on another line, and may be for any request.
    if (cause.made === "signal" && isMadeInReact) return false;
    if (!this.#claims.has(cause)) this.#claims.set(cause, url.href);
    return this.#claims.get(cause) === url.href;
  }

  async #map(cause: Cause): Promise<Stack> {
    const text = cause.trace.stack ?? "";
    const known = this.#stacks.get(text);
    if (known) return known;
    const { frames, isWhole } = await mapStack(text, this.scripts);
    const stack = {
      isWhole,
      frames: frames.map((frame) => ({
        ...frame,
        component: this.components.around(frame, cause.at),
        isInHook: /^use[A-Z]/.test(declarationAround(frame) ?? ""),
      })),
    };
    if (this.#stacks.size >= MAX_REMEMBERED_STACKS) this.forgetStacks();
    if (isWhole) this.#stacks.set(text, stack);
    return stack;
  }

  async #blame(trail: Trail): Promise<{ component: string | null; place: Place | null }> {
    const { frames, run, url } = trail;
    const holder = run.some((frame) => frame.component) ? null : this.#holder(trail);
    if (holder) {
      const place = reactFrame(run, url) ?? (await this.#keyLine(holder, url));
      return { component: nameOf(holder), place: place ?? callerFrame(run, url, true) };
    }
    const chosen = reactFrame(frames, url);
    if (chosen) {
      const outer = frames.slice(frames.indexOf(chosen)).find((frame) => frame.component);
      return { component: outer?.component ?? this.#userOfHook(trail), place: chosen };
    }
    const [endpoint, ...others] = trail.fiber ? rtkEndpoints(trail.fiber) : [];
    if (!trail.fiber || !endpoint) {
      return { component: null, place: callerFrame(frames, url, this.components.isReactApp) };
    }
    const hook = new RegExp(`use${endpoint}Query|\\.${endpoint}\\.useQuery`, "i");
    const line = await soleLineIn(trail.fiber, (each) => hook.test(each), this.scripts);
    return { component: nameOf(trail.fiber), place: others.length ? null : line };
  }

  /** The component that gave React, or a library, the function that made the request. */
  #holder({ run, fiber, target, url, at, isFromSwr }: Trail): Fiber | null {
    const entry = run.at(-1);
    if (!entry) return null;
    const passer = fiber ? passerOf(entry, fiber) : passerOfHandler(entry, target);
    if (passer) return passer;
    if (fiber && holds(fiber, entry)) return fiber;
    // SWR wraps the fetcher, and so only its key is there to see.
    const holders = this.components.mounted(at).filter((each) => isFromSwr || holds(each, entry));
    const byKey = holders.filter((each) => keyFor(each, url));
    // A wrapper that one component holds may have been called by any other.
    const isParticular = !isFromSwr && run.some((frame) => frame.isInHook || namesUrl(frame, url));
    return soleComponent(byKey.length || !isParticular ? byKey : holders);
  }

  #userOfHook({ fiber, frames, target }: Trail): string | null {
    const entry = frames.at(-1);
    const user =
      entry && (fiber ? (passerOf(entry, fiber) ?? fiber) : passerOfHandler(entry, target));
    return user ? nameOf(user) : null;
  }

  /** With a shared fetcher, the line to edit is the one that gives the query its key. */
  async #keyLine(fiber: Fiber, url: URL): Promise<Place | null> {
    const key = keyFor(fiber, url);
    if (!key) return null;
    const literal = await soleLineIn(fiber, (line) => line.includes(`${key}"`), this.scripts);
    const isOnlyQuery = new Set(queryKeys(fiber).filter((each) => each.includes("/"))).size === 1;
    if (literal || !isOnlyQuery) return literal;
    return soleLineIn(fiber, (line) => /\buseSWR\(|\$swr\$.*\]\)\(/.test(line), this.scripts);
  }
}

function keyFor(fiber: Fiber, url: URL): string | undefined {
  return queryKeys(fiber).find((key) => key.includes("/") && decodeURI(url.href).endsWith(key));
}

function firstRun(frames: AppFrame[]): AppFrame[] {
  const start = frames[0]?.depth ?? 0;
  return frames.filter((frame, index) => frame.depth === start + index);
}

function isReactCode(frame: AppFrame): boolean {
  return Boolean(frame.component) || frame.isInHook;
}

/** A wrapper can be written in a hook or a provider too, so the frame with the URL comes first. */
function reactFrame(frames: AppFrame[], url: URL): AppFrame | undefined {
  const inReact = frames.filter(isReactCode);
  return (
    inReact.find((frame) => namesUrl(frame, url)) ??
    inReact.find((frame) => !passesOnItsParameter(frame)) ??
    inReact.at(-1)
  );
}

/**
 * Outside components: the first frame that is not the app's API wrapper. The file that sends is
 * taken for the wrapper in a React app, and in any other if it only passes a URL on.
 */
function callerFrame(frames: AppFrame[], url: URL, isReactApp: boolean): AppFrame | null {
  const isWrapper = (frame: AppFrame) =>
    frame.file === frames[0]?.file && (isReactApp || passesOnItsParameter(frame));
  return (
    frames.find((frame) => namesUrl(frame, url)) ?? frames.find((each) => !isWrapper(each)) ?? null
  );
}

/** An awaiting frame is at its `await`, which need not be the line that made the request. */
function awaitsEarlierCall(frame: Frame): boolean {
  return (
    frame.isAwaiting && /await\s+([\w$]+\s*[;),]|Promise\.\w+\((\[\s*$|\w+\)))/.test(lineOf(frame))
  );
}
