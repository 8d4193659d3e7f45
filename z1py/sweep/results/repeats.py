"""The problems and findings that `only` names, and what has become of each."""

from collections.abc import Mapping

from z1py.contract.findings import KeptFinding
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import StateResult
from z1py.contract.text import counted
from z1py.workspace.source_files import split_place

FIXED, NOT_FIXED = "fixed", "not fixed"


class Repeats:
    def __init__(self, only: list[str], kept: Mapping[str, KeptFinding]) -> None:
        self.standings: dict[str, str] = {}  # By a finding's id.
        self._findings = {
            given: [key for key, each in kept.items() if each.result.problem == given] or [given]
            for given in only
        }
        self.ids = list(dict.fromkeys(each for some in self._findings.values() for each in some))
        self.known = [kept[each] for each in self.ids if each in kept]

    @property
    def are_all_known(self) -> bool:
        return 0 < len(self.ids) == len(self.known)

    def note(self, repeated: str, result: StateResult) -> None:
        if result.id == repeated:
            self.standings[repeated] = NOT_FIXED if result.is_finding else result.verdict
        else:
            self.standings[repeated] = FIXED if result.verdict == "ok" else f"now {result.verdict}"

    def keep_in_its_problem(self, finding: StateResult) -> None:
        """Half a fix may change the line, and one state alone tells less of where the fault is."""
        before = next((each.result for each in self.known if each.result.id == finding.id), None)
        if before and before.problem:
            finding.problem = before.problem
            if len({split_place(each.fix_at or "")[0] for each in (before, finding)}) > 1:
                finding.fix_at = before.fix_at

    def notes(self) -> list[str]:
        notes = []
        for given, findings in self._findings.items():
            now = [self.standings.get(each, "not judged") for each in findings]
            left = [each for each in now if each != FIXED]
            standing = NOT_FIXED if NOT_FIXED in left else next(iter(left), FIXED)
            is_half = 0 < len(left) < len(now)
            share = f", in {len(left)} of its {counted(len(now), 'state')}" * is_half
            if self.standings.keys() & findings:
                notes.append(f"{given} is {standing}{share}")
        return notes


def narrowed(whole: Swept, only: list[str]) -> Swept | None:
    """To those problems and findings, if it has them all."""
    results = [each for each in whole.results if each.id in only or each.problem in only]
    if not set(only) <= {name for each in results for name in (each.id, each.problem)}:
        return None
    found = [each for each in results if each.is_finding]
    problems = [
        each.model_copy(update={"findings": own})
        for each in whole.problems
        if (own := [e.id for e in found if e.problem == each.id])
    ]
    left = {"results": results, "findings": len(found), "problems": problems, "task": None}
    return whole.model_copy(update=left)
