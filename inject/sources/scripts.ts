// The app's scripts, each read once through the hub, for as long as it is what the page runs.
import type { Agent } from "../api";
import { allowance } from "../link/allowance";
import { LANE_HOOK } from "../sweep/install";
import { isLibraryFile, Script } from "./script";

const BURST_SECONDS = 2;
const SHARE_OF_RATE_LIMIT = 0.3;
const PACE_MS = 30;
const RETRY_MS = 2000;
// Turbopack shortens the names of chunks from the front.
const BUNDLER_OWN = /\/_next\/static\/chunks\/(turbopack-|[^?]*(_modules_|_next_dist_)[^?]*$)/;
const EVALUATED = /^(about:\/\/React\/|webpack(-internal)?:)/;

interface Load {
  /** By the wall clock, as Vite's versions are. */
  endedAt: number;
  size: number;
}

export class Scripts {
  readonly #read = new Map<string, Promise<Script | null>>();
  readonly #obstacles = new Map<string, string>();
  readonly #projectFiles = new Map<string, Promise<string | null>>();
  /** By path, the URL that was loaded last. Vite gives each version of a module its own query. */
  readonly #loaded = new Map<string, string>();
  readonly #loads = new Map<string, Load>();
  #rewritten: Map<string, Promise<Script | null>> | undefined;
  readonly #mayAsk: () => boolean;

  constructor(private readonly agent: Agent) {
    const { rate_limit } = agent.settings;
    const perSecond = () => rate_limit * SHARE_OF_RATE_LIMIT;
    this.#mayAsk = allowance(agent.natives.now, rate_limit * BURST_SECONDS, perSecond);
    const note = (entries: PerformanceEntry[]) => {
      for (const entry of entries as PerformanceResourceTiming[]) this.#noteLoad(entry);
    };
    note(performance.getEntriesByType("resource"));
    new PerformanceObserver((list) => note(list.getEntries())).observe({ type: "resource" });
    agent.events.addEventListener("code_changed", () => {
      this.#rewritten = new Map();
      // These keep their URL from one version to the next.
      for (const url of this.#read.keys()) {
        if (EVALUATED.test(url) || url.includes("?id=")) this.#read.delete(url);
      }
    });
  }

  /** Judges by the URL alone, which spares reading the largest scripts. */
  isLibrary(url: string): boolean {
    if (EVALUATED.test(url)) return isLibraryFile(url);
    if (!url.startsWith(`${location.origin}/`)) return true;
    const path = url.slice(location.origin.length);
    return isLibraryFile(path) || BUNDLER_OWN.test(path);
  }

  /** Null if it cannot be read, or if the server has only a later version. */
  read(url: string): Promise<Script | null> {
    let script = this.#read.get(url);
    if (!script) {
      script = this.#fetch(url);
      this.#read.set(url, script);
    }
    return script;
  }

  /** Why `read` gave null. */
  obstacleTo(url: string): string | undefined {
    return this.#obstacles.get(url);
  }

  /** The script as it is after the edits since, if there can have been any. */
  readEdited(url: string): Promise<Script | null> | undefined {
    if (this.#latest(url) !== url) return this.read(this.#latest(url));
    if (!this.#rewritten || !this.#isRewrittenByEdits(url)) return undefined;
    if (!this.#rewritten.has(url)) this.#rewritten.set(url, this.#fetch(url));
    return this.#rewritten.get(url);
  }

  /** The URLs of the app's scripts, as far as the browser has listed them. */
  urls(): string[] {
    return [...new Set([...this.#read.keys(), ...this.#loaded.values()])];
  }

  /** The URLs under which Vite may serve the file at this absolute path, likeliest first. */
  viteModules(fileName: string): string[] {
    const client = document.querySelector<HTMLScriptElement>('script[src$="/@vite/client"]');
    const base = client?.src.replace(/@vite\/client$/, "") ?? `${location.origin}/`;
    const path = encodeURI(`/${fileName.replace(/^\//, "")}`);
    const loaded = [...this.#loaded]
      .filter(([url]) => path.endsWith(url.slice(base.length - 1).replace(/^\/@fs/, "")))
      .map(([, url]) => url);
    // The browser lists only the first 250 files that a page loads.
    return client && !this.isLibrary(base) ? [...loaded, `${base}@fs${path}`] : loaded;
  }

  projectFile(path: string): Promise<string | null> {
    let file = this.#projectFiles.get(path);
    if (!file) {
      file = this.#paced(() => this.agent.ask("project_file", { path })).then(
        (answer) => answer.file,
        () => null,
      );
      this.#projectFiles.set(path, file);
    }
    return file;
  }

  #noteLoad(entry: PerformanceResourceTiming): void {
    const { name: url, initiatorType, responseEnd, decodedBodySize: size } = entry;
    const path = pathOf(url);
    if (initiatorType === "fetch" || !/\.([cm]?[jt]sx?|vue|svelte)$/.test(path)) return;
    if (this.isLibrary(url)) return;
    if (!url.includes("?") || /\?t=\d+$/.test(url)) this.#loaded.set(path, url);
    this.#loads.set(url, { endedAt: performance.timeOrigin + responseEnd, size });
    // No lane lives to see an edit.
    if (this.#isRewrittenByEdits(url) && !(LANE_HOOK in window)) void this.read(url);
  }

  /** An edit rewrites a chunk under its old URL, while the page runs on with the rest of it. */
  #isRewrittenByEdits(url: string): boolean {
    return isTurbopacks(url) || this.agent.frameworks.some((e) => e.isRewrittenByEdits?.(url));
  }

  #latest(url: string): string {
    const latest = this.#loaded.get(pathOf(url));
    return latest && versionOf(latest) > versionOf(url) ? latest : url;
  }

  #isReplaced(url: string): boolean {
    const latest = this.#latest(url);
    if (latest === url) return false;
    // After two quick saves, Vite serves the second text under both URLs, and the page goes on
    // running the first. The sizes are compared too, because a container's clock can be behind.
    const load = this.#loads.get(url);
    return !(
      load &&
      load.endedAt >= versionOf(latest) &&
      load.size === this.#loads.get(latest)?.size
    );
  }

  async #fetch(url: string): Promise<Script | null> {
    if (this.#isReplaced(url)) return this.#unread(url, "a hot reload has replaced it");
    if (isDynamicPage(url)) return this.#unread(url, "Z1 does not ask for a dynamic page again");
    const bundles = url.startsWith("webpack")
      ? [...this.#loaded.values()].reverse().map((each) => each.slice(location.origin.length))
      : [];
    const address = EVALUATED.test(url) ? url : url.slice(location.origin.length);
    try {
      const ask = () => this.agent.ask("read_source", { address, bundles: bundles.slice(0, 50) });
      return new Script(await this.#paced(ask));
    } catch (error) {
      // Only a refusal is final: the hub or the dev server may be back soon.
      if (Object(error).z1Code !== "not_found") {
        this.agent.natives.setTimeout(() => this.#read.delete(url), RETRY_MS);
      }
      return this.#unread(url, Object(error).message);
    }
  }

  #unread(url: string, obstacle: string): null {
    this.#obstacles.set(url, obstacle);
    return null;
  }

  async #paced<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    while (!this.#mayAsk()) await this.agent.natives.sleep(PACE_MS);
    return ask();
  }
}

/** An inline script has its page's URL, and asking for a page again can use up a one-time link. */
function isDynamicPage(url: string): boolean {
  const page = performance.getEntriesByType("navigation")[0]?.name.replace(/#.*/, "");
  return url.replace(/#.*/, "") === page && !/^(\/|[^?]*\.html)$/.test(url.slice(origin.length));
}

function isTurbopacks(url: string): boolean {
  return url.includes("/_next/static/chunks/") && !url.includes("?id=") && "TURBOPACK" in window;
}

function pathOf(url: string): string {
  return url.replace(/\?.*/, "");
}

function versionOf(url: string): number {
  return Number(/[?&]t=(\d+)/.exec(url)?.[1] ?? 0);
}
