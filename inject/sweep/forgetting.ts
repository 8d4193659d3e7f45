// Empties the caches of a page's query libraries, so that it waits for its data as on a fresh load.
import type { Agent } from "../api";
import { mountedAdapters } from "../frameworks";
import { hasMethods } from "../values/has-methods";

interface QueryClient {
  resetQueries(): Promise<void>;
}

interface ReduxStore {
  getState(): Record<string, { config?: { reducerPath?: string } } | undefined> | undefined;
  dispatch(action: { type: string }): unknown;
}

export async function forgetReplies(agent: Agent): Promise<void> {
  const found = await Promise.all((await mountedAdapters(agent)).map((each) => each.state()));
  for (const each of new Set(found.flatMap(({ provided }) => provided))) {
    if (hasMethods(each, "resetQueries")) (each as QueryClient).resetQueries().catch(() => {});
    if (hasMethods(each, "dispatch", "getState")) resetRtkQuery(each as ReduxStore);
  }
}

function resetRtkQuery(store: ReduxStore): void {
  for (const slice of Object.values(store.getState() ?? {})) {
    const path = slice?.config?.reducerPath;
    if (path) store.dispatch({ type: `${path}/resetApiState` });
  }
}
