"""Runs the checks on one state, and gives it the worst verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from z1py.contract.coverage import NEEDLESS
from z1py.contract.sweep_results import LEADS_TO_SIGN_IN, NOT_FINDINGS, LesserFault, State
from z1py.contract.views import View
from z1py.sweep.checks import OF_A_SLIP, Blame, Check, Fault, checks
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import looks_the_same, summary_of
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.evidence.writes import is_a_report
from z1py.sweep.experiments import Trait, has

IGNORED = "the page does not wait for it, as with analytics"


@dataclass(frozen=True)
class Judgement:
    verdict: str
    reason: str | None = None
    shown: str | None = None
    view: View | None = None  # The one to picture.
    fault: Fault | None = None
    check: Check | None = None
    also: Sequence[LesserFault] = ()

    @property
    def is_finding(self) -> bool:
        return self.verdict not in NOT_FINDINGS

    @property
    def blames(self) -> Blame | None:
        return self.fault.blames or self.check.blames if self.fault and self.check else None


def judge(evidence: Evidence, state: State) -> Judgement:
    visit = evidence.forced[state]
    if visit.unanswered:
        return Judgement("skipped", f"{visit.unanswered} did not end within timeout_ms")
    if not any(check.judges(state) for check in checks()):
        return Judgement("unsure", "no check judges a state with its traits")
    is_leaving = visit.left_for and not visit.kept_navigating
    if has(state, Trait.REFUSED) and _leads_to_signing_in(visit, evidence.healthy[0].loaded):
        return Judgement("ok", shown=LEADS_TO_SIGN_IN, view=visit.final)
    is_ignored = evidence.is_write and is_a_report(evidence)
    doubt = None
    for check in checks():
        if not check.judges(state) or (is_leaving and check.judges_looks):
            continue
        fault = check.find(evidence, state)
        is_harmful = visit.storm_pause or visit.is_frozen or (fault and fault.error)
        if fault is None or (is_ignored and not is_harmful):
            continue
        if visit.waited_for and check.judges_looks and not fault.error:
            reason = f"the page waits for {visit.waited_for}, which was kept back"
            return Judgement("unsure", f"{reason}: pass allow_writes", view=visit.final)
        if not fault.error and (slip := evidence.slip_in_rendering(state)):
            fault = replace(fault, error=slip, blames="request", remedy=OF_A_SLIP)
        if fault.proof.expects in ("message", "waiting_sign"):
            fault.proof.known = evidence.passing_words(state)
        if fault.is_sure:
            return Judgement(
                check.verdict, fault.reason, fault.shown, fault.view or visit.final, fault, check
            )
        doubt = Judgement("unsure", fault.reason, fault.shown, visit.final)
    if is_leaving:
        return Judgement("ok", shown=f"leaves for {visit.left_for}", view=visit.final)
    if has(state, Trait.REPEATED | Trait.OVERTAKEN | Trait.EARLY | Trait.TYPED_ON):
        return doubt or Judgement("ok", view=visit.final)
    added, view = evidence.added(state)
    is_needless = not added and all(looks_the_same(view, each) for each in evidence.healthy_views())
    why = IGNORED if is_ignored else NEEDLESS if is_needless and not evidence.is_write else None
    return doubt or Judgement("ok", why, summary_of(added), view)


def with_lesser_faults(
    first: Evidence, second: Evidence, state: State, worst: Judgement
) -> Judgement:
    """Those of both visits. Without them, an accepted finding would hide the next fault."""
    seen = {each.verdict for each in _lesser_faults(first, state, worst)}
    return replace(
        worst, also=[e for e in _lesser_faults(second, state, worst) if e.verdict in seen]
    )


def _lesser_faults(evidence: Evidence, state: State, worst: Judgement) -> list[LesserFault]:
    visit = evidence.forced.get(state)
    if not (visit and worst.check) or visit.left_for or visit.waited_for or visit.is_frozen:
        return []
    if evidence.is_write and is_a_report(evidence):
        return []
    lesser = (each for each in checks() if each.rank > worst.check.rank and each.judges(state))
    return [
        LesserFault(
            verdict=check.verdict, reason=fault.reason, severity=fault.severity or check.severity
        )
        for check in lesser
        if (fault := check.find(evidence, state)) and fault.is_sure
    ]


def _leads_to_signing_in(visit: Visit, before: View) -> bool:
    """Whatever it throws or forgets on its way there."""
    view = visit.final
    has_moved = visit.left_for or (view.path != before.path and view.has_sign_in_form)
    return bool(has_moved) and visit.storm_pause is None and not visit.kept_navigating


def confirmed(first: Judgement, second: Judgement) -> Judgement:
    """A finding counts only if a second visit has it too."""
    if second.verdict == first.verdict:
        return second
    reason = f"{first.verdict} on one visit, and {second.verdict} on the next"
    return Judgement("unsure", reason, first.shown, view=first.view)


def is_the_same_fault(one: Judgement, other: Judgement) -> bool:
    """Whether two findings about one request have the same verdict and line."""

    def kind(each: Judgement) -> tuple[str, str | None]:
        error = each.fault and each.fault.error
        return each.verdict, error.source if error else None

    return kind(one) == kind(other)
