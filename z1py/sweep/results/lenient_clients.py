"""axios hands a reply that is no JSON to its caller as text, which is one cause for all callers."""

from dataclasses import replace

from z1py.sweep.experiments import Trait, experiments, has, state_with
from z1py.sweep.results.outcome import Outcome
from z1py.workspace.source_files import SourceFiles

_SET_UP = (r"\b[aA]xios\.create\(", r"""^import (?!type)\w.* from ["']axios["']""")
_REMEDY = (
    "Have axios reject such a reply: set `responseType: 'json'` and "
    "`transitional: {silentJSONParsing: false}`."
)


def blamed_on_the_client(outcome: Outcome, others: list[Outcome], files: SourceFiles) -> Outcome:
    """If its caller copes with a failure that it is told of."""
    fault, answer = outcome.judgement.fault, experiments()[outcome.state].answer
    failed = (each for each in others if each.state == state_with(Trait.FAILED))
    if not (fault and answer and answer.kind == "text" and has(outcome.state, Trait.FAILED)):
        return outcome
    was_parsed = "JSON" in f"{fault.reason} {fault.shown}"
    if was_parsed or not any(each.judgement.verdict == "ok" for each in failed):
        return outcome
    if place := next(filter(None, (files.best_match(each) for each in _SET_UP)), None):
        fault = replace(fault, remedy=_REMEDY, severity="minor")
        return replace(outcome, judgement=replace(outcome.judgement, fault=fault), place=place)
    return outcome
