"""What follows from the outcomes of a screen's trials."""

from dataclasses import replace

from z1py.contract.coverage import NEEDLESS, OTHER_FAILURES, Covered
from z1py.sweep.checks.silent import NO_PAGE
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Omission, Target
from z1py.sweep.judging.verdicts import Judgement
from z1py.sweep.results.outcome import Outcome
from z1py.sweep.trials.trials import Trial


def refused_request(screen: Screen, outcomes: list[Outcome]) -> Target | None:
    """A request that gets a 401 or a 403, on a page that shows the data of no other."""
    judged = (e.judgement for e in outcomes if e.judgement.verdict not in ("skipped", "unsure"))
    tried = {each.target for each in outcomes}
    is_whole = all(each in tried for each in screen.targets if not each.healthy.is_refused)
    if screen.load or not is_whole or any(each.reason != NEEDLESS for each in judged):
        return None
    return next((each for each in screen.targets if each.healthy.is_refused), None)


def coverage_of(screen: Screen, outcomes: list[Outcome], *, is_ignored: bool) -> Covered:
    """For the outcomes of one request."""
    name, judgements = outcomes[0].target.name, [each.judgement for each in outcomes]
    if all(each.verdict in ("skipped", "unsure") for each in judgements):
        doubt = next((each for each in judgements if each.verdict == "unsure"), judgements[0])
        return screen.entry_for(name, Omission("gap", doubt.reason or doubt.verdict))
    first = outcomes[0].target.first_page
    reason = NEEDLESS if is_ignored else first and OTHER_FAILURES + first
    return Covered(kind="request", page=screen.page, name=name, status="judged", reason=reason)


def keep_one_for_the_page(trials: list[Trial]) -> None:
    """One loading page mends it for all of the server's requests."""
    first: Outcome | None = None
    # Calls that start together arrive in any order, and the finding must keep its id.
    for trial in sorted(trials, key=lambda each: (each.target.endpoint.label(), each.target.label)):
        for at, outcome in enumerate(trial.outcomes):
            if outcome.judgement.reason != NO_PAGE:
                continue
            if (first := first or outcome) is not outcome:
                same = Judgement("skipped", f"the same as for {first.target.label}")
                trial.outcomes[at] = replace(outcome, judgement=same, picture=None)
