import { resolve } from "node:path";

// Next asks the npm registry for its newest version, telemetry or not. This is no URL, so that
// fetch fails before it connects.
process.env.npm_config_registry = "http-nowhere";
process.env.NEXT_IGNORE_INCORRECT_LOCKFILE = "1";

export default {
  agentRules: false,
  experimental: { agentUpgrade: false }, // It looks up security advisories.
  // Tests run a copy in .runs/NAME, and the packages lie two folders up.
  turbopack: { root: resolve(import.meta.dirname, "../..") },
};
