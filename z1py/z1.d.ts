// Types for `window.__z1`. It exists only while the page is served through Z1.

/** Removes a registration. It does nothing once the name has been registered again. */
export type Disposer = () => void;

// biome-ignore lint/suspicious/noExplicitAny: any function can be registered or wrapped
export type AnyFunction = (...args: any[]) => unknown;

export interface Derived<T = unknown> {
  deref(): T;
}

export interface Atom<T = unknown> extends Derived<T> {
  /** Replaces the whole value. An atom without it is read-only. */
  reset?(value: T): unknown;
}

export interface Z1 {
  /** State for z1_state and z1_set_state. */
  registerAtom<T>(name: string, atom: Atom<T>): Disposer;
  /** A computed value, shown under `$derived`. */
  registerDerived<T>(name: string, derived: Derived<T>): Disposer;
  /** A function for z1_trigger. */
  registerAction(name: string, action: AnyFunction): Disposer;
  /** Each of these returns whether the name existed. */
  unregisterAtom(name: string): boolean;
  unregisterDerived(name: string): boolean;
  unregisterAction(name: string): boolean;
  /** Logs each call, with what it changed in the registered atoms. */
  wrapAction<F extends AnyFunction>(name: string, action: F): F;
  /** Logs each call, with its result or error and its duration. */
  wrapEffect<F extends AnyFunction>(name: string, effect: F): F;
}

declare global {
  interface Window {
    __z1?: Z1;
  }
}
