import type { Agent } from "../../api";
import type { Adapter } from "../adapter";
import { type Instance, showInstances, storesOf } from "../common/instances";
import { nameOfFile } from "../common/named";
import { svelteCode } from "./code";
import { metaOf } from "./internals";
import { providedBy } from "./state";
import { placesLeadingTo, placeText, Tree, writtenAt } from "./tree";

export async function svelteAdapter(agent: Agent): Promise<Adapter> {
  const { scripts } = await agent.load("sources");

  return {
    framework: "svelte",
    isDevelopment: () => true,
    limitOfState:
      "Svelte's $state, and stores that are imported, cannot be found from outside. " +
      "Register them with window.__z1.registerAtom",
    code: svelteCode,
    routes: () => [], // SvelteKit's are files.
    async describe(element) {
      const meta = metaOf(element);
      const place = meta && writtenAt(meta);
      if (!place) return null;
      return { component: nameOfFile(place.file), source: await placeText(place, scripts) };
    },
    writers(element) {
      const meta = metaOf(element);
      return Promise.all(
        (meta ? placesLeadingTo(meta) : []).map(async (place) => ({
          component: nameOfFile(place.file),
          source: await placeText(place, scripts),
        })),
      );
    },
    components(asked, element) {
      const tree = new Tree(scripts);
      let chosen: Instance | undefined;
      for (let at = element; at && !chosen; at = at.parentElement) chosen = tree.writerOf(at);
      return showInstances(agent, tree.all, asked, chosen);
    },
    async state() {
      const { all } = new Tree(scripts);
      const provided = all.flatMap(({ context }) => (context ? providedBy(context) : []));
      return { stores: storesOf(all), provided: provided.map(([, value]) => value) };
    },
  };
}
