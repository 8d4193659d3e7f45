import type { Agent } from "../api";

export function installState(_agent: Agent): void {}
