// All that Z1 asks of a UI framework. Nothing outside this folder knows any one of them.
// To add one: write a `Probe` and an `Adapter` in a folder here, give each a file in parts/,
// and list the framework's sign in probes.ts.
import type { ComponentDetail, ComponentLine, Components, Writer } from "../protocol.gen";
import type { Frame } from "../sources/frames";
import type { Place } from "../sources/script";
import type { Trail } from "../sources/trail";
import type { Store } from "../state/store";
import type { Component, Framework } from "./probe";

/** It loads only on a page that has the framework. */
export interface Adapter {
  framework: Framework;
  isDevelopment(): boolean;
  /** The app's component that wrote the element, and where. Null if it is not this framework's. */
  describe(element: Element): Promise<Described | null>;
  /** Where the app writes the element, then where it uses that component, and so on. */
  writers(element: Element): Promise<Writer[]>;
  /** The place of the error boundary that shows the element, or of the route that lacks one. */
  boundaryOf?(element: Element): Promise<string | null>;
  /** For a loader, with a router that could show a placeholder meanwhile. */
  isRouterWaiting?(): boolean;
  /** Those of the element, and of the components that it is the top of. They hold its handlers. */
  propsAround?(element: Element): unknown[];
  /** The names of those components, innermost first. */
  namesAround?(element: Element): string[];
  /** `element` is what the selector found. */
  components(asked: Components, element: Element | null): Promise<Shown>;
  state(): Promise<FoundState>;
  /** A sentence on the state that cannot be found, where that is most of it. */
  limitOfState?: string;
  /** Those of the app's router. */
  routes(): RouteNode[];
  code: CodeReader;
}

export interface Shown {
  tree: ComponentLine[];
  component?: ComponentDetail;
}

export interface RouteNode {
  path?: string;
  children?: RouteNode[];
}

export interface Described {
  component: string | null;
  source: string | null;
}

export interface FoundState {
  stores: Store[];
  /** What the app hands down its tree, among which are the stores of any framework's libraries. */
  provided: unknown[];
}

export interface Blame {
  component: string | null;
  place: Place | null | undefined;
}

/** Ties the frames of a stack to components. */
export interface CodeReader {
  /** Whether a file that components call to send their requests is a wrapper, whatever it says. */
  sendsFromComponents: boolean;
  /** Whether the record is this framework's. The other methods are given no other. */
  owns(component: Component): boolean;
  componentAt(node: Node | null): Component | null;
  /** Learns the code of a component and its ancestors, which may be gone from the tree by now. */
  meet?(component: Component | null): void;
  /** The name of the component that the frame is written in, as of `moment`. */
  around(frame: Frame, moment: number): string | null;
  /** For a request from code outside any component: the one that handed that code over. */
  holderOf?(trail: Trail): Promise<Blame | null>;
  /** For a request that a library sent by itself: the component that it was for. */
  subscriberOf?(trail: Trail): Promise<Blame | null>;
  /** The component that runs the hook in which the request was made. */
  userOfHook?(trail: Trail): string | null;
  /** The name of each, and where it is used. */
  uses?(components: Component[]): Promise<{ name: string | null; place: string | null }[]>;
}
