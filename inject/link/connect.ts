// Makes the `Agent`: a link to the hub, and the parts that are loaded through it.

import type { Agent, Handlers, Parts } from "../api";
import { installProbes } from "../frameworks/probes";
import { followOffline } from "../intercept/offline";
import { saveNatives } from "../natives";
import { FAILURE_EVENT, quietly } from "../patch";
import { hasPolicy, mayCall, runScript, trusted } from "../policy";
import type { AgentSettings } from "../protocol.gen";
import { redirectDevServerSockets } from "./dev-server-socket";
import { Credential, MARK, OWN_ROUTES, ownTabKey, parentTabKey } from "./identity";
import { type Command, Link } from "./link";

const REPORT_WAIT_MS = 800;
const MAX_REPORTED_FAILURES = 20;

export function connect(settings: AgentSettings): { agent: Agent; credential: Credential } {
  const natives = saveNatives();
  const credential = new Credential(natives);
  const inheritedKey = parentTabKey();
  const tabKey = inheritedKey ?? ownTabKey();
  Object.defineProperty(window, MARK, { value: tabKey });

  const core: Handlers<"core"> = {
    flush: () => ({}),
    async empty_cache() {
      const headers = { "X-Z1-Credential": credential.now() };
      await natives.fetch(`${OWN_ROUTES}/empty-cache`, { method: "POST", headers });
      return {};
    },
  };
  const parts = new Map<keyof Parts, Promise<unknown>>([
    ["core", Promise.resolve({ commands: core })],
  ]);
  const unreported = new Set<Promise<unknown>>();

  async function fetchPart(name: keyof Parts): Promise<unknown> {
    try {
      const { code } = await agent.ask("load_part", { name });
      const named = `//# sourceURL=${OWN_ROUTES}/parts/${name}.js`;
      const { make } = runScript(
        `$z1.make=(()=>{${code};return part})().default\n${named}`,
        natives,
      );
      return await (make as (agent: Agent) => unknown)(agent);
    } catch (error) {
      parts.delete(name);
      throw error;
    }
  }

  async function run(command: Command): Promise<unknown> {
    const part: { commands: object } = await agent.load(command.part);
    agent.events.dispatchEvent(new CustomEvent("command", { detail: command }));
    const value = await Reflect.get(part.commands, command.name)(command.arguments);
    if (unreported.size) {
      await Promise.race([Promise.allSettled(unreported), natives.sleep(REPORT_WAIT_MS)]);
    }
    return value;
  }

  const link = new Link({
    natives,
    credential,
    tabKey,
    run,
    isFrame: inheritedKey !== undefined,
    rateLimit: () => settings.rate_limit,
    connected(welcome) {
      Object.assign(settings, welcome.settings);
      agent.tab = welcome.tab;
      agent.events.dispatchEvent(new Event("connect"));
      agent.load("leaving").catch(() => {});
    },
    interested(interest) {
      settings.interest = interest;
      followOffline(interest);
    },
    disconnected() {
      agent.tab = null;
      agent.events.dispatchEvent(new Event("disconnect"));
    },
  });

  const agent: Agent = {
    settings,
    natives,
    policy: {
      exists: hasPolicy,
      mayCall,
      trusted,
      runScript: (source) => runScript(source, natives),
    },
    frameworks: installProbes(),
    isFrame: inheritedKey !== undefined,
    tab: null,
    bodiesBeingRead: 0,
    events: new EventTarget(),
    load(name) {
      if (!parts.has(name)) parts.set(name, fetchPart(name));
      return parts.get(name) as Promise<Parts[typeof name]>;
    },
    ask: (name, given) => link.ask(name, given) as Promise<never>,
    report: (event) => link.outbox.add(event),
    willReport(work) {
      const forget = () => unreported.delete(work);
      unreported.add(work);
      work.then(forget, forget);
    },
  };

  let failures = 0;
  addEventListener(FAILURE_EVENT, (event) => {
    const error = (event as CustomEvent).detail;
    if (failures++ < MAX_REPORTED_FAILURES && error instanceof Error) {
      agent.report({ kind: "agent_failed", text: `${error}\n${error.stack}` });
    }
  });
  quietly(() => redirectDevServerSockets(settings));
  followPageLife(link);
  return { agent, credential };
}

function followPageLife(link: Link): void {
  for (const change of ["focus", "blur", "load", "popstate"]) {
    addEventListener(change, () => link.outbox.schedule(true));
  }
  // In the capture phase, because the event may be kept from the app.
  addEventListener("visibilitychange", () => link.outbox.schedule(true), true);
  addEventListener("pagehide", () => link.close());
  addEventListener("pageshow", (event) => event.persisted && link.open());
  // A page that the browser renders on a guess is not a tab yet.
  if (Reflect.get(document, "prerendering")) {
    document.addEventListener("prerenderingchange", () => link.open());
  } else {
    link.open();
  }
}
