// Runs first in each document of a lane, puts it on the lane's clock, and watches what it does.
import type { Agent } from "../api";
import { traceNow } from "../attribution/cause";
import { watchConstructor } from "../attribution/constructors";
import { holdsSecret } from "../dom/secrets";
import { patch } from "../patch";
import { hideErrorFrames } from "../sweep/error-frames";
import { hash } from "../sweep/hash";
import { LANE_HOOK } from "../sweep/install";
import { storedWords } from "../sweep/stored-words";
import { watchAcknowledgements } from "./acknowledgements";
import { behaveAsDeployed } from "./as-deployed";
import { watchCaughtErrors } from "./caught-errors";
import { Clock } from "./clock";
import { installClock, seedRandomNumbers } from "./clock-globals";
import { watchCode } from "./code";
import { watchDroppedSockets } from "./dropped-sockets";
import { type UseOfReplies, watchMadeUpReplies } from "./made-up-replies";
import { watchOutsideWork } from "./outside";
import { watchPointerListeners } from "./pointer-listeners";
import { Rest } from "./rest";
import { Work, watchWork } from "./work";

export interface LaneWatch {
  clock: Clock;
  work: Work;
  rest: Rest;
  awaitWorkers(isDue: boolean): void;
  awaitAcknowledgements(calls: string[]): void;
  awaitDrop(path: string): Promise<void>;
  /** Finding the line that has sent a request is much of a visit's work. */
  needsLines(): boolean;
  dialogs: string[];
  isLeaving: boolean;
  typed: Map<Element, string>;
  hasTypedPassword: boolean;
  madeUpReplies: UseOfReplies;
  everStored: Set<number>;
  socketOpeners: Set<number>;
  pointerListeners: WeakSet<EventTarget>;
  watchCaughtErrors: typeof watchCaughtErrors;
  lastPressed?: Element;
  /** The first of the latest step that has loaded any. */
  lazyScript?: { path: string; step: number };
  /** Its stack is that of the last call that has removed something from the storage. */
  lastForgetting?: Error;
}

declare module "../api" {
  interface Agent {
    lane?: LaneWatch;
  }
}

const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";

const MAX_STORAGE_LOOKS = 20;
const STACK_DEPTH = 30;

// The agent calls this once it has saved the native timers, so its own keep real time.
Object.defineProperty(window, LANE_HOOK, { value: watchDocument });

function watchDocument(agent: Agent): void {
  if (agent.isFrame) return;
  const nextTask = ownTasks();
  const work = new Work(agent.natives);
  // On a whole second, so that a clock which ticks on seconds does so alike on every load.
  const start = Math.ceil(Date.now() / 1000) * 1000;
  const clock = new Clock(start, nextTask, (timer) => void work.track(timer));
  const rest = new Rest(agent, clock, work, nextTask);
  const linesFrom = Number(toldByZ1("lines") ?? 0);
  const watch: LaneWatch = {
    clock,
    work,
    rest,
    awaitWorkers: watchOutsideWork(work, agent.natives),
    awaitAcknowledgements: watchAcknowledgements(work),
    awaitDrop: watchDroppedSockets(work, agent.natives),
    needsLines: () => clock.step >= linesFrom,
    dialogs: [],
    isLeaving: false,
    typed: new Map(),
    hasTypedPassword: false,
    madeUpReplies: { missed: new Set(), hasFound: false },
    everStored: new Set(),
    socketOpeners: new Set(),
    pointerListeners: watchPointerListeners(),
    watchCaughtErrors,
  };
  agent.lane = watch;
  addEventListener("beforeunload", () => {
    watch.isLeaving = true;
    rest.events++;
  });
  behaveAsDeployed();
  installClock(clock, start);
  seedRandomNumbers(Number(toldByZ1("seed") ?? 0));
  watchWork(work);
  watchCode(work, clock, (path) => {
    const isOfTheApp = !/^\/(__|@)/.test(path);
    if (isOfTheApp && watch.lazyScript?.step !== clock.step)
      watch.lazyScript = { path, step: clock.step };
  });
  // So that a look also waits for the lines of requests and errors.
  patch(agent, "willReport", (proceed, [mapping]) => {
    void work.track(mapping as Promise<unknown>);
    proceed();
  });
  watchConstructor("WebSocket", () => {
    watch.socketOpeners.add(hash(traceNow(STACK_DEPTH).stack ?? ""));
  });
  hideErrorFrames();
  watchInput(watch);
  watchRequests(watch);
  watchForgetting(watch);
  watchMadeUpReplies(watch.madeUpReplies);
  for (const name of ["alert", "confirm", "prompt"] as const) {
    patch(window, name, (_proceed: unknown, [message]: unknown[]) => {
      rest.events++;
      watch.dialogs.push(`${name}: ${message}`);
      return name === "confirm" ? false : null;
    });
  }
}

/** See z1py/sweep/lanes/page_headers.py. */
function toldByZ1(name: string): string | undefined {
  const [page] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return page?.serverTiming.find((each) => each.name === `z1-${name}`)?.description;
}

/** Unlike the agent's, these tasks do not count as the page's activity. */
function ownTasks(): () => Promise<void> {
  const waiting: (() => void)[] = [];
  const { port1, port2 } = new MessageChannel();
  const post = port2.postMessage.bind(port2);
  const NativePromise = Promise; // Zone.js replaces it.
  port1.onmessage = () => waiting.shift()?.();
  return () =>
    new NativePromise((resolve) => {
      waiting.push(resolve);
      post(null);
    });
}

function watchInput(watch: LaneWatch): void {
  const listen = (type: string, note: (target: HTMLInputElement) => void) =>
    addEventListener(type, (event) => note(event.composedPath()[0] as HTMLInputElement), true);
  for (const type of ["pointerdown", "click", "keydown", "input"]) {
    listen(type, () => watch.clock.nudge());
  }
  listen("click", (target) => {
    watch.lastPressed = target.closest?.("button, a, label, [role]") ?? target;
  });
  listen("input", (field) => {
    const isText = field.isContentEditable || field.matches(TEXT_FIELDS);
    const text = field.isContentEditable ? field.textContent : field.value;
    if (isText && text && !holdsSecret(field)) watch.typed.set(field, text);
    watch.hasTypedPassword ||= field.type === "password";
  });
}

function watchForgetting(watch: LaneWatch): void {
  const note = <T>(proceed: () => T): T => {
    watch.lastForgetting = traceNow(STACK_DEPTH);
    return proceed();
  };
  patch(Storage.prototype, "removeItem", note);
  patch(Storage.prototype, "clear", note);
}

/** Also notes what is stored as a request goes out, because its failure may remove that. */
function watchRequests({ everStored, rest }: LaneWatch): void {
  let looks = 0;
  function look<T>(proceed: () => T): T {
    rest.events++;
    if (looks++ < MAX_STORAGE_LOOKS) for (const word of storedWords()) everStored.add(word);
    return proceed();
  }
  patch(window, "fetch", look);
  patch(XMLHttpRequest.prototype, "send", look);
}
