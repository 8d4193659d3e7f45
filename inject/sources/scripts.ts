// The app's scripts, each read once through the hub, for as long as it is what the page runs.
import type { Agent } from "../api";
import { allowance } from "../link/allowance";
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
  readonly #projectFiles = new Map<string, Promise<string | null>>();
  /** By path, the URL that was loaded last. Vite gives each version of a module its own query. */
  readonly #loaded = new Map<string, string>();
  readonly #loads = new Map<string, Load>();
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
    // These keep their URL from one version to the next.
    agent.events.addEventListener("code_changed", () => {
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
      script =
        this.#isReplaced(url) || isDynamicPage(url) ? Promise.resolve(null) : this.#fetch(url);
      this.#read.set(url, script);
    }
    return script;
  }

  /** The URLs of the app's scripts, as far as the browser has listed them. */
  urls(): string[] {
    return [...new Set([...this.#read.keys(), ...this.#loaded.values()])];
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
    this.#loads.set(url, { endedAt: Date.now() - (this.agent.natives.now() - responseEnd), size });
    // An edit rewrites a chunk under its old URL, while the page runs on with the rest of it.
    if (path.includes("/_next/static/chunks/") && "TURBOPACK" in window) void this.read(url);
  }

  #isReplaced(url: string): boolean {
    const latest = this.#loaded.get(pathOf(url));
    if (latest === undefined || versionOf(latest) <= versionOf(url)) return false;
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
      return null;
    }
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

function pathOf(url: string): string {
  return url.replace(/\?.*/, "");
}

function versionOf(url: string): number {
  return Number(/[?&]t=(\d+)/.exec(url)?.[1] ?? 0);
}
