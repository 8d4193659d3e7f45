// Answers the alert, confirm and prompt that an agent's action opens: a native one would stop the
// page. As soon as the developer touches the page, dialogs are theirs again.

import type { Agent, Parts } from "../api";
import { rootsWithin } from "../dom/tree";
import { cut } from "../text";

declare module "../api" {
  interface Parts {
    dialogs: {
      /** And for a moment after it, because a dialog often follows a reply. */
      answerDuring<T>(work: () => Promise<T>): Promise<T>;
      /** "accept", "dismiss", or the text for a prompt. */
      setNextAnswer(answer: string | null): void;
      /** While true, real input is Z1's own. */
      expectInput(expected: boolean): void;
      /** The dialogs that have not been reported yet. */
      take(): string[];
    };
  }
}

const GRACE_MS = 1500;
const MAX_REPORTED = 10;
const KINDS = ["alert", "confirm", "prompt"] as const;

export default function dialogs({ natives }: Agent): Parts["dialogs"] {
  const opened: string[] = [];
  const taken = new Map<Window, () => void>();
  let nextAnswer: string | null = null;
  let inputIsOurs = false;
  let working = 0;
  let grace: number | undefined;

  function answer(kind: (typeof KINDS)[number], [message = "", preset = ""]: unknown[]): unknown {
    const given = kind === "alert" ? "dismiss" : (nextAnswer ?? "dismiss");
    if (kind !== "alert") nextAnswer = null;
    const accepted = !/^(dismiss|cancel|false|no)$/i.test(given);
    const text = cut(String(message).replace(/\s+/g, " "), 200);
    if (opened.length < MAX_REPORTED) {
      opened.push(`${accepted ? "accepted" : "dismissed"} ${kind} "${text}"`);
    }
    if (kind !== "prompt") return kind === "confirm" ? accepted : undefined;
    if (!accepted) return null;
    return given === "accept" ? String(preset) : given;
  }

  function takeOver(view: Window): void {
    if (taken.has(view)) return;
    const listening = new AbortController();
    const own = { alert: view.alert, confirm: view.confirm, prompt: view.prompt };
    // An app's own replacement is not a native dialog.
    const native = KINDS.filter((kind) => String(own[kind]).includes("[native code]"));
    for (const kind of native) {
      const stand = (...given: unknown[]) =>
        taken.has(view) ? answer(kind, given) : Reflect.apply(own[kind], view, given);
      Reflect.set(view, kind, stand);
    }
    for (const type of ["pointerdown", "keydown"]) {
      const notice = (event: Event) => event.isTrusted && !inputIsOurs && handBack();
      view.addEventListener(type, notice, { capture: true, signal: listening.signal });
    }
    const page = view.document;
    taken.set(view, () => {
      listening.abort();
      if (!page.defaultView) return;
      for (const kind of native) Reflect.set(view, kind, own[kind]);
    });
  }

  function handBack(): void {
    for (const restore of taken.values()) restore();
    taken.clear();
  }

  return {
    async answerDuring(work) {
      const frames = window.length ? rootsWithin(document) : [];
      for (const root of [document, ...frames]) {
        if ("defaultView" in root && root.defaultView) takeOver(root.defaultView);
      }
      working++;
      try {
        return await work();
      } finally {
        working--;
        natives.clearTimeout(grace);
        grace = natives.setTimeout(() => working || handBack(), GRACE_MS);
      }
    },
    setNextAnswer(given) {
      nextAnswer = given;
    },
    expectInput(expected) {
      inputIsOurs = expected;
    },
    take: () => opened.splice(0),
  };
}
