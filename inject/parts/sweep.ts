import type { Agent, Handlers, Parts } from "../api";
import { pick } from "../dom/locate";
import { failure } from "../failure";
import { containers } from "../frameworks";
import type { View } from "../protocol.gen";
import { defaultErrorPage } from "../sweep/error-page";
import { isLocked } from "../sweep/locked";
import { choices, visibleMarks } from "../sweep/marks";
import { authorsOf, locateParts } from "../sweep/places";
import { reach } from "../sweep/reach";
import { readAgain } from "../sweep/reading-again";
import { reopenRoute } from "../sweep/reopening";
import { showsSignInForm } from "../sweep/sign-in";
import { isStored, storedWords } from "../sweep/stored-words";

declare module "../api" {
  interface Parts {
    sweep: { commands: Handlers<"sweep"> };
  }
}

export default function sweep(agent: Agent): Parts["sweep"] {
  const watch = agent.lane;
  if (!watch) throw failure("unsupported", "this page is in no lane of a sweep");
  let lastMarks = "";

  /** Most looks find what the last one did, and Z1 would have to redact and compare it again. */
  function marksIfNew(hasLastView: boolean): Pick<View, "marks" | "has_same_marks"> {
    const [marks, before] = [visibleMarks(), lastMarks];
    lastMarks = agent.natives.stringify(marks);
    return hasLastView && lastMarks === before ? { marks: [], has_same_marks: true } : { marks };
  }

  return {
    commands: {
      async pause({ ms, dropped }) {
        await Promise.all(dropped.map(watch.awaitDrop));
        await watch.rest.pause(ms);
        return {};
      },
      locate_parts: (asked) => locateParts(agent, asked),
      async locate_control(at) {
        const found = pick(at.selector, at.nth ?? null);
        return typeof found === "function" ? { writers: [] } : authorsOf(agent, found.element);
      },
      async name_files_of(asked) {
        const { scripts } = await agent.load("sources");
        const named = asked.scripts.map(async ({ url, offsets }) => {
          if (scripts.isLibrary(url)) return offsets.map(() => null);
          const script = await scripts.read(url);
          const fileAt = (at: number) =>
            (script?.mapsOrIsPlainAt(at) && script.placeAtOffset(at)?.file) || null;
          return script && offsets.map(fileAt);
        });
        return { files: await Promise.all(named) };
      },
      measure_reach: reach,
      reopen_route: (asked) => reopenRoute(agent, asked, watch.rest),
      read_again({ paths }) {
        readAgain(paths);
        return {};
      },
      pass_time: (asked) => watch.rest.passTime(asked),
      async look({
        has_last_view,
        has_endless_reply,
        has_answered_a_worker,
        acknowledged,
        most_ms,
      }) {
        watch.work.hasEndlessReply = has_endless_reply;
        watch.rest.mostMs = most_ms;
        watch.awaitWorkers(has_answered_a_worker);
        watch.awaitAcknowledgements(acknowledged);
        await watch.rest.rendered();
        // For a while after a step, it is the action that answers dialogs.
        if (watch.clock.step) watch.dialogs.push(...(await agent.load("dialogs")).take());
        const { isLeaving } = watch;
        watch.isLeaving = false; // A download or a 204 leaves the page where it is.
        const typed = [...watch.typed.values()];
        return {
          is_leaving: isLeaving,
          path: location.pathname + (/^#!?\//.test(location.hash) ? location.hash : ""),
          has_sign_in_form: showsSignInForm(),
          error_page: defaultErrorPage(),
          ...marksIfNew(has_last_view),
          dialogs: watch.dialogs,
          mounted_roots: containers(agent).length,
          elapsed_ms: watch.clock.elapsed,
          choices: choices(),
          is_control_locked: isLocked(watch.lastPressed),
          typed,
          has_typed_password: watch.hasTypedPassword,
          has_stored_input: typed.some(isStored),
          stored: storedWords(),
          ever_stored: [...watch.everStored],
          socket_openers: [...watch.socketOpeners],
          missed_in_reply: [...watch.madeUpReplies.missed],
          has_used_reply: watch.madeUpReplies.hasFound,
        };
      },
    },
  };
}
