import { useEffect, useLayoutEffect, useRef, useState } from "react";
import type { ViewSource } from "../catalogue";
import { Alert } from "../controls";
import type { Json, OpenedView, Problem } from "../protocol";
import type { Run } from "../runs";
import { ask, board, problemOf } from "../socket";
import { Store, useStore } from "../store";
import { openAiGlobals } from "./apps-sdk";
import type { Bridge } from "./bridge";
import { DISPLAY_MODES, type DisplayMode, environment } from "./environment";
import { EnvironmentBar } from "./environment-bar";
import { ViewHost } from "./host";
import { Inspector } from "./inspector";
import { hasSubdomains } from "./origins";
import { Stage } from "./stage";

/** A quick tool's output is there for the view's first script. A slow tool's view loads first. */
const RESULT_GRACE_MS = 1000;
const EVERY_MODE = new Store<readonly DisplayMode[]>(DISPLAY_MODES);

interface Loaded {
  host: ViewHost;
  globals: Json;
  reloads: number;
}

export function ViewPane(props: { run: Run; sources: ViewSource[]; hidden: boolean }) {
  const { run, sources } = props;
  const preferred = useStore(environment).runtime;
  const { runtime, uri } = (sources.find((s) => s.runtime === preferred) ??
    sources[0]) as ViewSource;
  const connections = useStore(board).connection?.connections;
  const [reloads, setReloads] = useState(0);
  const [loaded, setLoaded] = useState<Loaded>();
  const [problem, setProblem] = useState<Problem>();
  const current = useRef(loaded);
  const bridge = useRef<Bridge>(null);

  const modes = useStore(loaded?.host.modes ?? EVERY_MODE);

  useLayoutEffect(() => {
    if (loaded) loaded.host.isShown = !props.hidden;
  }, [loaded, props.hidden]);

  useEffect(() => {
    const isFit = props.hidden || modes.includes(environment.value.displayMode);
    if (!isFit) environment.patch({ displayMode: modes[0] });
  }, [modes, props.hidden]);

  useEffect(() => {
    run.tearDownView = async () => bridge.current?.mcpApps.tearDown();
  }, [run]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a restarted server may have a new view
  useEffect(() => {
    const abort = new AbortController();
    async function load() {
      if (runtime === "openai") {
        await Promise.race([run.finished, new Promise((go) => setTimeout(go, RESULT_GRACE_MS))]);
      }
      const shown = current.current;
      const isForced = shown !== undefined && shown.reloads !== reloads;
      const globals = openAiGlobals(run);
      const wanted = { uri, runtime, globals, has_own_origin: await hasSubdomains() };
      const view = await ask<OpenedView>({ do: "open_view", ...wanted }, abort);
      const isSame =
        shown?.host.view.revision === view.revision && shown.host.view.runtime === view.runtime;
      if (abort.signal.aborted) return;
      setProblem(undefined);
      if (isSame && !isForced) return;
      await bridge.current?.mcpApps.tearDown();
      current.current = { host: new ViewHost(run, view), globals, reloads };
      setLoaded(current.current);
    }
    load().catch((error) => {
      const reason = problemOf(error);
      const cause = `The view ${uri} did not load. ${reason.cause}`;
      if (!abort.signal.aborted) setProblem({ ...reason, cause, stderr: [] });
    });
    return () => abort.abort();
  }, [run, runtime, uri, reloads, connections]);

  return (
    <div className="view" hidden={props.hidden}>
      <EnvironmentBar
        runtimes={sources.map((source) => source.runtime)}
        modes={modes}
        onReload={() => setReloads(reloads + 1)}
      />
      {problem && <Alert problem={problem} />}
      {loaded && (
        <>
          <Stage key={loaded.host.view.url} {...loaded} bridge={bridge} />
          <Inspector host={loaded.host} />
        </>
      )}
    </div>
  );
}
