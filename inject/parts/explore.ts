import type { Agent, Handlers, Parts } from "../api";
import { isDisabled, withNamesCached } from "../dom/naming";
import { isVisible } from "../dom/tree";
import { controls } from "../explore/controls";
import { guardedLinks } from "../explore/guarded-links";
import { links, pathOf } from "../explore/links";
import { locatorOf } from "../explore/locators";
import { refusals } from "../explore/refusals";
import { routes } from "../explore/routes";
import { failure } from "../failure";
import { mountedAdapters } from "../frameworks";

declare module "../api" {
  interface Parts {
    explore: { commands: Handlers<"explore"> };
  }
}

export default function explore(agent: Agent): Parts["explore"] {
  return {
    commands: {
      async read_screen() {
        const lazy = agent.lane?.lazyScript;
        const adapters = await mountedAdapters(agent);
        return withNamesCached(() => ({
          ...controls(adapters, agent.lane?.pointerListeners),
          links: links(),
          routes: routes(adapters),
          refusals: refusals(),
          path: pathOf(location),
          lazy_script: lazy?.step === agent.lane?.clock.step ? lazy?.path : null,
        }));
      },
      find_guarded_links({ paths }) {
        return { paths: agent.lane ? guardedLinks(paths, agent.lane) : [] };
      },
      find_last_pressed() {
        const element = agent.lane?.lastPressed;
        if (!element?.isConnected) throw failure("not_found", "it is gone");
        const takesClicks = getComputedStyle(element).pointerEvents !== "none";
        if (isVisible(element) && takesClicks && !isDisabled(element)) return locatorOf(element);
        throw failure("not_interactable", "it cannot be pressed");
      },
    },
  };
}
