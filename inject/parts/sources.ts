import type { Agent, Parts } from "../api";
import type { Cause } from "../attribution/cause";
import type { Fiber } from "../react/fiber";
import { type Attribution, Attributor } from "../sources/attribution";
import { Components } from "../sources/components";
import { type Explanation, explain } from "../sources/explanation";
import { placeOfJsx } from "../sources/jsx";
import { Scripts } from "../sources/scripts";

declare module "../api" {
  interface Parts {
    sources: {
      /** Such as "src/App.jsx:12": where the fiber's JSX was written, if in the app's own code. */
      placeOf(fiber: Fiber): Promise<string | null>;
      attribute(cause: Cause, url: URL): Promise<Attribution>;
      explain(cause: Cause, thrown: string | undefined, fibers: Fiber[]): Promise<Explanation>;
    };
  }
}

export default function sources(agent: Agent): Parts["sources"] {
  const scripts = new Scripts(agent);
  const components = new Components(agent);
  const attributor = new Attributor(scripts, components);
  agent.events.addEventListener("code_changed", () => attributor.forgetStacks());
  return {
    placeOf: (fiber) => placeOfJsx(fiber, scripts),
    attribute: (cause, url) => attributor.attribute(cause, url),
    explain: (cause, thrown, fibers) => explain(cause, thrown, fibers, scripts, components),
  };
}
