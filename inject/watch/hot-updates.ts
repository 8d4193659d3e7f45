// Tells the hub when a dev server's update has been applied here. The hub knows what was edited.
import type { Agent } from "../api";
import { watchConstructor } from "../attribution/constructors";

const REFRESH_MS = 60; // Fast Refresh waits up to 30 ms for further updates.
const MAX_RENDER_MS = 5000;
const RELOADING_MS = 1000; // No event says that the user has called a reload off.
const URGENT_AND_TRANSITION_LANES = (1 << 22) - 1;

interface ViteClient {
  createHotContext(owner: string): {
    on(event: string, listener: (payload: { updates: { acceptedPath: string }[] }) => void): void;
  };
}

export function watchHotUpdates(agent: Agent): void {
  const { natives } = agent;
  let latest = 0;
  let isNext = false;
  let needsReload = false;
  let reloadingUntil = 0;
  const isHydrating = () => isNext && !hasHydrated(agent);
  const cancel = () => latest++;
  const announceChange = () => agent.events.dispatchEvent(new Event("code_changed"));

  async function reportOnceRendered(files: string[] = []): Promise<void> {
    const turn = ++latest;
    const came = natives.now();
    const age = () => natives.now() - came;
    do await natives.sleep(REFRESH_MS);
    while ((isRendering(agent) || isHydrating()) && age() < MAX_RENDER_MS);
    if (turn !== latest || came < reloadingUntil) return;
    agent.report({ kind: "hot_updated", files, age_ms: age(), needs_reload: needsReload });
    needsReload = false;
  }

  async function followVite(clientUrl: string): Promise<void> {
    const client: ViteClient = await import(clientUrl);
    const hot = client.createHotContext("z1");
    hot.on("vite:afterUpdate", ({ updates }) =>
      reportOnceRendered(updates.map((update) => update.acceptedPath)),
    );
    hot.on("vite:invalidate", cancel); // Another update, or a reload, follows.
  }

  function followNext(socket: WebSocket): void {
    isNext = true;
    // Now, because after the first edit the chunks that this page runs cannot be read any more.
    agent.load("sources").catch(() => {});
    socket.addEventListener("message", ({ data }) => {
      if (!/^\{"type":"(turbopack-message|serverComponentChanges|serverOnly)/.test(data)) return;
      // Fast Refresh passes over components that have rendered but are not committed yet.
      needsReload ||= isHydrating();
      announceChange();
      void reportOnceRendered();
    });
  }

  watchConstructor("WebSocket", (socket, [, protocol]) => {
    if (/\/_next\/[\w-]*hmr/.test(socket.url)) return followNext(socket);
    const client = protocol === "vite-hmr" && /http\S*\/@vite\/client/.exec(`${Error().stack}`);
    if (client) followVite(client[0]).catch(() => {});
  });

  // webpack's socket need not pass through Z1, but its updates come as scripts.
  const onLoad = ({ target }: Event) => {
    if (!(target instanceof HTMLScriptElement && /\.hot-update\.m?js/.test(target.src))) return;
    announceChange();
    void reportOnceRendered();
  };
  document.addEventListener("load", onLoad, true);

  // An update that cannot be applied in place ends in a reload, and the next document reports it.
  // webpack begins that reload before the update's own `load` event.
  Reflect.get(window, "navigation")?.addEventListener("navigate", (event: object) => {
    if (Reflect.get(event, "navigationType") !== "reload") return;
    reloadingUntil = natives.now() + RELOADING_MS;
  });
  addEventListener("load", () => {
    const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    if (entry?.type === "reload") void reportOnceRendered();
  });
}

function isRendering(agent: Agent): boolean {
  const roots = [...agent.react.roots.keys()];
  return roots.some((root) => Reflect.get(root, "pendingLanes") & URGENT_AND_TRANSITION_LANES);
}

/** Until then, the page shows the server's HTML. */
function hasHydrated(agent: Agent): boolean {
  const containers = [...agent.react.roots.keys()].map((root) =>
    Reflect.get(root, "containerInfo"),
  );
  return containers.some((each) => each === document || each?.id === "__next");
}
