"""The pages of tests/apps/sweep, their right verdicts, and their saved evidence.

After a change to those pages or to what a visit notes, run `python -m tests.harness.verdicts`.
"""

from pathlib import Path

from tests.harness.apps import APPS, running_app

EVIDENCE = Path(__file__).parents[1] / "sweep" / "evidence"
STATUSES = ("error", "forbidden", "limited", "unauthorized")
FAILURES = (*STATUSES, "offline", "malformed")
STATES = ("loading", "empty", *FAILURES)  # Those that every read gets.
STUCK = dict.fromkeys(FAILURES, "stuck")
SILENT = dict.fromkeys(FAILURES, "silent")

CORRECT = [
    *("Plain", "Spinner", "Skeleton", "Backoff", "Cached", "Debounced", "GraphQl", "Restless"),
    *("LateSpinner", "LingeringSpinner", "ErrorBoundary", "Toast", "Alert", "Polling", "Dependent"),
    *("Wrapped", "NoEmptyMessage", "DisabledButton", "Xhr", "AlreadyNoisy", "RedirectsOnError"),
    *("SlowToStart", "SlowToShow", "AsksAsItLeaves", "RedirectsToSlowPage", "RedirectsSlowly"),
    *("LeavesOnError", "SignsInOnEveryLoad", "ReloadsInAWhile"),
]

# Every state that a case does not list is `ok`.
CASES = {f"correct/{name}": {} for name in CORRECT} | {
    "libraries/TanStack": {},
    "libraries/Swr": {},
    "libraries/TanStackForever": STUCK,
    "libraries/SwrForever": STUCK,
    "faulty/ForeverText": STUCK,
    "faulty/ForeverSpinner": STUCK,
    "faulty/ForeverAfterBackoff": STUCK,
    "faulty/ForeverGraphQl": STUCK,
    "faulty/ReloadsForever": STUCK,
    "faulty/Swallowed": SILENT,
    "faulty/SwallowedAndRestless": SILENT,
    "faulty/SwallowedAfterRetrying": SILENT,
    "faulty/SwallowedPolling": SILENT,
    "faulty/NoCatch": dict.fromkeys(FAILURES, "crashed"),
    "faulty/NoStatusCheck": dict.fromkeys(STATUSES, "blank"),
    "faulty/OnlyStatusChecked": {"offline": "crashed", "malformed": "crashed"},
    "faulty/FirstOfNone": {"empty": "blank"},
    "faulty/WrappedFirstOfNone": {"empty": "blank"},
    "faulty/NoLoadingState": {"loading": "silent"},
    "faulty/NoStatesAtAll": {"loading": "silent"} | SILENT,
    "faulty/EmptySpinsForever": {"loading": "silent"},
    "faulty/ErrorRendersNothing": SILENT,
    "faulty/ErrorWithoutBoundary": dict.fromkeys(FAILURES, "blank"),
    "faulty/EmptyBoundary": SILENT,
    "faulty/HiddenMessage": SILENT,
    "faulty/CountsZero": SILENT,
    "faulty/GreetsUndefined": {"empty": "skipped"} | dict.fromkeys(FAILURES, "garbled"),
}


def evidence_of(case):
    return EVIDENCE / f"{case}.jsonl.gz"


def record():
    with running_app(APPS / "vite-react19", APPS / "sweep") as z1:
        for case in CASES:
            saved = z1.value("sweep", url=f"/{case}", save_evidence=True)["evidence"]
            evidence_of(case).parent.mkdir(parents=True, exist_ok=True)
            evidence_of(case).write_bytes(Path(saved).read_bytes())


if __name__ == "__main__":
    record()
