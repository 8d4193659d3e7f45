import type { Agent, Handlers, Parts } from "../api";
import { containers } from "../frameworks";
import type { PendingTimer } from "../lane/watch";
import type { Timer, View } from "../protocol.gen";
import { defaultErrorPage } from "../sweep/error-page";
import { hash } from "../sweep/hash";
import { choices, visibleMarks } from "../sweep/marks";
import { showsSignInForm } from "../sweep/sign-in";
import { isStored, storedWords } from "../sweep/stored-words";

declare module "../api" {
  interface Parts {
    sweep: { commands: Handlers<"sweep"> };
  }
}

const MAX_TIMERS = 100;
const MAX_IMPORT_ROUNDS = 20;
const TRANSITION_MS = 1000;

export default function sweep(agent: Agent): Parts["sweep"] {
  const watch = agent.lane;
  const countScripts = scriptCounter();
  let lastMarks = "";

  /** Most looks find what the last one did, and Z1 would have to redact and compare it again. */
  function marksIfNew(hasLastView: boolean): Pick<View, "marks" | "has_same_marks"> {
    const [marks, before] = [visibleMarks(), lastMarks];
    lastMarks = agent.natives.stringify(marks);
    return hasLastView && lastMarks === before ? { marks: [], has_same_marks: true } : { marks };
  }

  function fireEarly(id: number): void {
    const timer = watch?.timers.get(id);
    if (!timer) return;
    if (!timer.repeats) clearTimeout(id);
    try {
      timer.run();
    } catch (error) {
      reportError(error); // As it would have been, had the timer run by itself.
    }
  }

  function pendingTimers(): Timer[] {
    const now = agent.natives.now();
    return [...(watch?.timers ?? [])]
      .map(([id, timer]) => ({
        id,
        kind: kindOf(timer),
        due_in_ms: timer.repeats ? timer.delay : timer.due - now,
      }))
      .sort((one, other) => one.due_in_ms - other.due_in_ms)
      .slice(0, MAX_TIMERS);
  }

  return {
    commands: {
      async look({ fire, has_last_view }) {
        if (fire !== null) fireEarly(fire);
        const dom = await agent.load("dom");
        // For a while after a step, it is the action that answers dialogs.
        const settle = async () => {
          for (let round = 0; round < MAX_IMPORT_ROUNDS; round++) {
            const scripts = countScripts();
            const { dialogs = [] } = await dom.commands.settle({});
            watch?.dialogs.push(...dialogs);
            if (countScripts() === scripts) break;
          }
        };
        await settle();
        if (finishTransitions()) await settle();
        const isLeaving = watch?.isLeaving ?? false;
        if (watch) watch.isLeaving = false; // A download or a 204 leaves the page where it is.
        const typed = [...(watch?.typed.values() ?? [])];
        return {
          is_leaving: isLeaving,
          path: location.pathname + (/^#!?\//.test(location.hash) ? location.hash : ""),
          has_sign_in_form: showsSignInForm(),
          error_page: defaultErrorPage(),
          ...marksIfNew(has_last_view),
          dialogs: watch?.dialogs ?? [],
          mounted_roots: containers(agent).length,
          timers: pendingTimers(),
          scripts_loaded: countScripts(),
          choices: choices(),
          typed,
          has_stored_input: typed.some(isStored),
          stored: storedWords(),
          ever_stored: [...(watch?.everStored ?? [])],
          missed_in_reply: [...(watch?.missedInReply ?? [])],
        };
      },
    },
  };
}

function scriptCounter(): () => number {
  let count = 0;
  const add = (entries: PerformanceEntryList) => {
    for (const entry of entries as PerformanceResourceTiming[]) {
      if (entry.initiatorType === "script") count++;
    }
    return count;
  };
  const observer = new PerformanceObserver((list) => add(list.getEntries()));
  observer.observe({ type: "resource" });
  return () => add(observer.takeRecords());
}

/** Every `sleep()` passes a native `resolve`, so those differ only by their delay. */
function kindOf({ callback, delay }: PendingTimer): string {
  const source = String(callback);
  return source.includes("[native code]") ? `sleep ${Math.round(delay)}` : String(hash(source));
}

/** Skips to the end of fades and slides. Spinners and countdowns are left running. */
function finishTransitions(): boolean {
  const brief = document.getAnimations().filter((animation) => {
    const end = Number(animation.effect?.getComputedTiming().endTime);
    return animation.playState === "running" && animation.playbackRate > 0 && end <= TRANSITION_MS;
  });
  for (const animation of brief) animation.finish();
  return brief.length > 0;
}
