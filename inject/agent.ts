// The always-loaded page agent. It runs before the app's first script.

import { installBackgroundTab } from "./background-tab/install";
import { awaitFrameworks } from "./frameworks/probes";
import { connect } from "./link/connect";
import { MARK } from "./link/identity";
import { installPanel } from "./panel/install";
import { quietly } from "./patch";
import { editScriptedPolicies } from "./policy";
import type { AgentSettings } from "./protocol.gen";
import { installRelay } from "./relay";
import { installState } from "./state/install";
import { installSweep } from "./sweep/install";
import { installSignIn } from "./sweep/install-sign-in";
import { watchPage } from "./watch";

declare const Z1_SETTINGS: AgentSettings;

// React would find an element that the server did not render.
document.currentScript?.remove();

if (!(MARK in window)) {
  const { agent, credential } = connect(Z1_SETTINGS);
  quietly(() => editScriptedPolicies(credential));
  quietly(() => installRelay(agent, () => credential.now()));
  quietly(() => awaitFrameworks(agent, credential));
  // After the relay, so that the watchers see the app's own URLs.
  for (const install of [
    installBackgroundTab,
    installSweep, // Before the watchers, which follow the timers that it replaces.
    watchPage,
    installState,
    installPanel,
    installSignIn,
  ]) {
    quietly(() => install(agent));
  }
}
