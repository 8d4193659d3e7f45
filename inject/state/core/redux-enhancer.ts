// Redux Toolkit, and most other set-ups, build their store with the Redux DevTools' `compose` if
// there is one. Z1 offers one that adds its own enhancer, and then defers to the real extension.
import type { ActionLog } from "./log";

const COMPOSE = "__REDUX_DEVTOOLS_EXTENSION_COMPOSE__";
const REPLACE = "@@z1/replace";

type Action = { type: string; state?: unknown };
type Reducer = (state: unknown, action: Action) => unknown;
type Create = (reducer: Reducer, ...rest: unknown[]) => ReduxStore;
type Enhancer = (create: Create) => Create;
type Compose = (...given: unknown[]) => unknown;

export interface ReduxStore {
  getState(): unknown;
  dispatch(action: unknown): unknown;
  replaceReducer(reducer: Reducer): void;
}

export interface EnhancedStore {
  /** The store that the app has, with its middleware. */
  store: ReduxStore;
  replaceState(state: unknown): void;
}

/** Gives the latest store of each name; a hot reload leaves older ones behind. */
export function enhanceReduxStores(log: ActionLog): Map<string, EnhancedStore> {
  const stores = new Map<string, EnhancedStore>();

  function composer(options: { name?: string }, compose: Compose): Compose {
    return (...enhancers) =>
      (create: Create) =>
      (...given: Parameters<Create>) => {
        let replaceState = (_: unknown) => {};
        const own = enhancer(log, (replace) => {
          replaceState = replace;
        });
        const store = (compose(...enhancers, own) as Enhancer)(create)(...given);
        const enhanced = { store, replaceState };
        stores.set(options.name ? `redux:${options.name}` : "redux", enhanced);
        // An app with several stores of one name reaches the others through its Providers.
        Object.assign(store.getState, { z1: enhanced });
        return store;
      };
  }

  /** Like the extension's, it takes enhancers, or options first. */
  function over(real: Compose | undefined): Compose {
    return (...given) => {
      const [first] = given;
      return typeof first === "object"
        ? composer(first ?? {}, (real?.(first) as Compose) ?? plainCompose)
        : composer({}, real ?? plainCompose)(...given);
    };
  }

  let offered = over(Reflect.get(window, COMPOSE));
  Reflect.defineProperty(window, COMPOSE, {
    configurable: true,
    get: () => offered,
    set(real) {
      offered = over(typeof real === "function" ? real : undefined);
    },
  });
  return stores;
}

function plainCompose(...enhancers: unknown[]): Enhancer {
  return (create) => (enhancers as Enhancer[]).reduceRight((inner, each) => each(inner), create);
}

/** It lies below the app's middleware, so it sees what reaches the reducer. */
function enhancer(log: ActionLog, offer: (replace: (state: unknown) => void) => void): Enhancer {
  const replaceable =
    (reducer: Reducer): Reducer =>
    (state, action) =>
      action.type === REPLACE ? action.state : reducer(state, action);

  return (create) =>
    (reducer, ...rest) => {
      const store = create(replaceable(reducer), ...rest);
      offer((state) => store.dispatch({ type: REPLACE, state }));
      return {
        ...store,
        replaceReducer: (next) => store.replaceReducer(replaceable(next)),
        dispatch(action) {
          const { type, ...details } = Object(action);
          const entry = log.add(
            "action",
            String(type),
            Object.keys(details).length ? [details] : [],
          );
          const before = store.getState();
          return log.run(
            entry,
            () => store.dispatch(action),
            () => {
              entry.result = undefined; // It is the action again.
              log.changed(entry, store.getState, before, store.getState());
            },
          );
        },
      };
    };
}
