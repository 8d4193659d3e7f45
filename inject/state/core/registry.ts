// `window.__z1`: how an app of any framework shows Z1 its state.
import type { AnyFunction, Atom, Derived, Disposer, Z1 } from "../../../z1py/z1";
import { quietly } from "../../patch";
import { snapshot } from "../../values/snapshot";
import type { ActionLog, Entry } from "./log";

const SNAPSHOT_MEMBERS = 1000; // Of all atoms together, before and after each action.
const LEAST_FOR_AN_ATOM = 50;

/** Boxed, so that a disposer can tell its registration from a later one of the same thing. */
type Registered<T> = Map<string, { given: T }>;

export class Registry {
  readonly atoms: Registered<Atom> = new Map();
  readonly derived: Registered<Derived> = new Map();
  readonly actions: Registered<AnyFunction> = new Map();
  /** The functions that log their own calls. */
  readonly wrappers = new WeakSet<AnyFunction>();

  readonly api: Z1 = {
    registerAtom: (name, atom) => register(this.atoms, name, atom, atom?.deref),
    registerDerived: (name, derived) => register(this.derived, name, derived, derived?.deref),
    registerAction: (name, action) => register(this.actions, name, action, action),
    unregisterAtom: (name) => this.atoms.delete(name),
    unregisterDerived: (name) => this.derived.delete(name),
    unregisterAction: (name) => this.actions.delete(name),
    wrapAction: (name, action) => this.#wrap("action", name, action),
    wrapEffect: (name, effect) => this.#wrap("effect", name, effect),
  };

  constructor(private readonly log: ActionLog) {}

  /** Runs an action, and logs what it changes in the atoms. */
  runAction(entry: Entry, work: () => unknown): unknown {
    const before = this.#snapshots();
    return this.log.run(entry, work, () => {
      for (const [name, after] of this.#snapshots()) {
        if (before.has(name)) this.log.changed(entry, name, before.get(name), after);
      }
    });
  }

  #snapshots(): Map<string, unknown> {
    const budget = Math.max(LEAST_FOR_AN_ATOM, SNAPSHOT_MEMBERS / this.atoms.size);
    const taken = new Map<string, unknown>();
    for (const [name, { given }] of this.atoms) {
      quietly(() => taken.set(name, snapshot(given.deref(), budget)));
    }
    return taken;
  }

  #wrap<F extends AnyFunction>(kind: Entry["kind"], name: string, original: F): F {
    if (!isUsable(name, original)) return original;
    const wrapper = new Proxy(original, {
      apply: (_, self, args) => {
        const entry = this.log.add(kind, name, args);
        const work = () => Reflect.apply(original, self, args);
        return kind === "action" ? this.runAction(entry, work) : this.log.run(entry, work);
      },
    });
    this.wrappers.add(wrapper);
    return wrapper;
  }
}

function register<T>(all: Registered<T>, name: string, given: T, callable: unknown): Disposer {
  const registration = { given };
  if (isUsable(name, callable)) all.set(name, registration);
  return () => {
    if (all.get(name) === registration) all.delete(name);
  };
}

/** Warns and does not throw, because the app would run on without Z1. */
function isUsable(name: unknown, callable: unknown): boolean {
  if (name && typeof name === "string" && typeof callable === "function") return true;
  console.warn("Z1 ignored", name, "- pass a name, then a function or, for state, { deref }.");
  return false;
}
