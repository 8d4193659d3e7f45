import type { Agent, Handlers, Parts } from "../api";
import { Action } from "../dom/input/action";
import { click } from "../dom/input/click";
import { fill } from "../dom/input/fill";
import { imitatedDriver } from "../dom/input/imitated-driver";
import { interact } from "../dom/input/interact";
import { patiently, pick } from "../dom/locate";
import { withNamesCached } from "../dom/naming";
import { query } from "../dom/query";
import { refOf } from "../dom/refs";
import { Snapshot } from "../dom/snapshot";
import { selectorFor } from "../dom/stable-selector";
import { awaitElement } from "../dom/wait";
import { Watch } from "../dom/watch";
import { failure } from "../failure";
import type { Changes, Turn } from "../protocol.gen";

declare module "../api" {
  interface Parts {
    dom: {
      commands: Handlers<"dom">;
      /** Starts noting changes and answering dialogs; `commands.settle` reports them. */
      beginWatching(): void;
      /** Watches, does the work, which says what it did, and settles. */
      act(work: () => Promise<string>): Promise<{ did: string; changes: Changes }>;
      /** Waits briefly. A miss throws, and lists what is near. */
      locate(selector: string, nth: number | null): Promise<Element>;
      /** A selector without a ref, which still works after a reload. */
      selectorFor(element: Element): string;
    };
  }
}

export default async function dom(agent: Agent): Promise<Parts["dom"]> {
  const dialogs = await agent.load("dialogs");
  const watch = new Watch(agent, dialogs);
  const imitated = imitatedDriver(agent.natives);
  const memory = agent.memory ?? { lastRef: 0 };
  let queue = Promise.resolve();
  let current: Action | undefined;

  /** The hub sends one action at a time, so one that is still under way was cancelled. */
  function performing<Given extends { trusted: boolean }>(
    work: (action: Action, given: Given) => Promise<void>,
  ): (given: Given) => Promise<Turn> {
    return (given) =>
      new Promise((answer) => {
        const action = new Action(agent, watch, dialogs, given.trusted ? null : imitated);
        current?.abandon();
        current = action;
        queue = queue.then(() => {
          const [turn, end] = action.start(() => work(action, given));
          answer(turn);
          return end;
        });
      });
  }

  async function locate(selector: string, nth: number | null): Promise<Element> {
    return (await patiently(agent, () => pick(selector, nth))).element;
  }

  return {
    commands: {
      z1_query: (given) => query(agent, given),
      click: performing(click),
      fill: performing(fill),
      interact: performing(interact),
      async z1_snapshot({ selector, full }) {
        const modal = document.querySelector("dialog:modal");
        const root = selector ? await locate(selector, null) : (modal ?? document.documentElement);
        const snapshot = new Snapshot(full, (element) => refOf(element, memory));
        const place = location.href.slice(location.origin.length);
        return { title: document.title, url: place, ...withNamesCached(() => snapshot.of(root)) };
      },
      async await_element(given) {
        const seen = await dialogs.answerDuring(() => awaitElement(agent, given));
        return { ...seen, dialogs: dialogs.take() };
      },
      resume(news) {
        if (!current) throw failure("navigated", "the page was replaced during the action");
        return current.resume(news);
      },
      abandon_actions() {
        current?.abandon();
        dialogs.setNextAnswer(null);
        return {};
      },
      async settle() {
        await watch.bodiesRead();
        return watch.settle();
      },
    },
    beginWatching: () => watch.begin(),
    async act(work) {
      watch.begin();
      return { did: await dialogs.answerDuring(work), changes: await watch.settle() };
    },
    locate,
    selectorFor,
  };
}
