import { h, render } from "preact";
import type { Agent, Parts } from "../api";
import { Host } from "../panel/host";
import { inputInterceptor, isEscape, isShortcut } from "../panel/input";
import { Panel } from "../panel/panel";
import { endPicking } from "../panel/picker";
import { Store } from "../panel/store";
import { tabNamed } from "../panel/tabs";
import type { Layout } from "../protocol.gen";

declare module "../api" {
  interface Parts {
    panel: {
      commands: Record<never, never>;
      /** Called on each connection. Gives the function that must see input before the app does. */
      show(layout: Layout): (event: Event) => void;
    };
  }
}

export default function panel(agent: Agent): Parts["panel"] {
  const host = new Host(agent.natives);
  const intercept = inputInterceptor(host.element);
  const topicOf = (tab: string) => tabNamed(tab).topic;
  let store: Store | undefined;

  return {
    commands: {},
    show(layout) {
      store ??= new Store(agent, layout, topicOf, (changed) => {
        host.show(changed.wanted);
        render(changed.wanted ? h(Panel, { store: changed }) : null, host.layer);
      });
      store.follow();
      return (event) => {
        // The app may have taken the focus from the picker.
        const endsPick = store?.picking && isEscape(event);
        if (!store?.wanted || !(endsPick || isShortcut(event))) return intercept(event);
        event.preventDefault();
        event.stopImmediatePropagation();
        if (endsPick) endPicking(store, host.layer);
        else store.toggle();
      };
    },
  };
}
