import type { Agent } from "../api";

declare module "../api" {
  interface Agent {
    /** Resolves once the animation frame that the app has asked for, if any, has run. */
    pendingFrame?(): Promise<void>;
  }
}

export function installPresence(_agent: Agent): void {}
