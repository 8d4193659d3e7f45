import type { Agent, Handlers, Parts } from "../api";
import { containers } from "../frameworks";
import type { View } from "../protocol.gen";
import { defaultErrorPage } from "../sweep/error-page";
import { choices, visibleMarks } from "../sweep/marks";
import { showsSignInForm } from "../sweep/sign-in";
import { isStored, storedWords } from "../sweep/stored-words";
import { Timers } from "../sweep/timers";

declare module "../api" {
  interface Parts {
    sweep: { commands: Handlers<"sweep"> };
  }
}

const MAX_IMPORT_ROUNDS = 20;
const TRANSITION_MS = 1000;

export default function sweep(agent: Agent): Parts["sweep"] {
  const watch = agent.lane;
  const timers = new Timers(agent);
  const countScripts = scriptCounter();
  let lastMarks = "";

  /** Most looks find what the last one did, and Z1 would have to redact and compare it again. */
  function marksIfNew(hasLastView: boolean): Pick<View, "marks" | "has_same_marks"> {
    const [marks, before] = [visibleMarks(), lastMarks];
    lastMarks = agent.natives.stringify(marks);
    return hasLastView && lastMarks === before ? { marks: [], has_same_marks: true } : { marks };
  }

  return {
    commands: {
      async look({ fire, has_last_view }) {
        if (fire !== null) await timers.fireEarly(fire);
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
          timers: timers.pending(),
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

/** Skips to the end of fades and slides. Spinners and countdowns are left running. */
function finishTransitions(): boolean {
  const brief = document.getAnimations().filter((animation) => {
    const end = Number(animation.effect?.getComputedTiming().endTime);
    return animation.playState === "running" && animation.playbackRate > 0 && end <= TRANSITION_MS;
  });
  for (const animation of brief) animation.finish();
  return brief.length > 0;
}
