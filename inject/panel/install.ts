import type { Agent } from "../api";

export function installPanel(_agent: Agent): void {}
