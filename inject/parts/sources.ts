import type { Agent, Parts } from "../api";
import type { Cause } from "../attribution/cause-record";
import type { Component } from "../frameworks/probe";
import { type PageReader, together } from "../frameworks/readers";
import { type Attribution, attribute } from "../sources/attribution";
import { type Explanation, explain } from "../sources/explanation";
import { Scripts } from "../sources/scripts";
import { Trails } from "../sources/trails";

declare module "../api" {
  interface Parts {
    sources: {
      scripts: Scripts;
      /** Learns the code of the components around it, while they are still mounted. */
      meet(element: Element): Promise<void>;
      attribute(cause: Cause, method: string, url: URL): Promise<Attribution>;
      explain(
        cause: Cause,
        thrown: string | undefined,
        ancestry: Component[],
      ): Promise<Explanation>;
    };
  }
}

export default function sources(agent: Agent): Parts["sources"] {
  const scripts = new Scripts(agent);
  const trails = new Trails(scripts);
  agent.events.addEventListener("code_changed", () => trails.forgetStacks());

  async function codeReader(): Promise<PageReader> {
    const loaded = agent.frameworks.filter((each) => each.isLoaded());
    const adapters = await Promise.all(loaded.map((probe) => agent.load(probe.part)));
    return together(adapters.map((adapter) => adapter.code));
  }

  return {
    scripts,
    async meet(element) {
      const code = await codeReader();
      code.meet(code.componentAt(element));
    },
    async attribute(cause, method, url) {
      const code = await codeReader();
      return attribute(await trails.of(cause, method, url, code), scripts, code);
    },
    explain: async (cause, thrown, ancestry) =>
      explain(cause, thrown, ancestry, scripts, await codeReader()),
  };
}
