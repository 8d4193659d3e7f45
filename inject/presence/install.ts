import type { Agent } from "../api";

export function installPresence(_agent: Agent): void {}
