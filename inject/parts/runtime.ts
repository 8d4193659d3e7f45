import type { Agent, Handlers, Parts } from "../api";
import { evaluate } from "../runtime/evaluate";
import { readStorage } from "../runtime/storage";
import { toJson } from "../values/to-json";

declare module "../api" {
  interface Parts {
    runtime: { commands: Handlers<"runtime"> };
  }
}

const LIMITS = { depth: 40, items: 100_000, text: 1_000_000, budget: 2_000_000, getters: true };

export default function runtime(agent: Agent): Parts["runtime"] {
  return {
    commands: {
      async z1_eval({ code }) {
        const value = await evaluate(code, agent.natives);
        return { value: toJson(value, LIMITS), undefined: value === undefined };
      },
      z1_storage: readStorage,
    },
  };
}
