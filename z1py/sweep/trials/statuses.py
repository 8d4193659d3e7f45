"""Spares the load for a 403 or a 429 where the page cannot tell it from a 500.

Code tells statuses apart by their range, or by naming one. Any 4xx that ends just as a 500 does
rules out the first, and the project's source tells of the second.
"""

from functools import cache
from http import HTTPStatus

from z1py.contract.sweep_results import State
from z1py.sweep.evidence.views import is_in_the_same_state
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.experiments import Trait, experiments, state_with
from z1py.workspace.source_files import SourceFiles


def is_any_failure(state: State, visits: dict[State, Visit], files: SourceFiles) -> bool:
    """Whether the visit with a 500 is what this state's would be."""
    failed, answer = visits.get(state_with(Trait.FAILED)), experiments()[state].answer
    if not (failed and answer):
        return False
    refused = (each for name, each in visits.items() if experiments()[name].is_a_client_error)
    is_alike = any(_end_alike(each, failed) for each in refused)
    return is_alike and not files.mention(_mention_of(answer.status))


@cache
def _mention_of(status: int) -> str:
    """Other than where a server sends it, or where a drawing has those digits."""
    name = HTTPStatus(status).name.replace("_", ".?")
    sends = r"""(?<!status\()(?<!status: )(?<!error\()(?<!code: ["'])"""
    mention = rf"(?i){sends}((?<![\d.]){status}(?!\.?\d)|{name})"
    return mention + "|retry-?after" * (status == HTTPStatus.TOO_MANY_REQUESTS)


def _end_alike(one: Visit, other: Visit) -> bool:
    """To the letter, since a message may hold the status."""

    def course(visit: Visit) -> tuple[object, ...]:
        said = {mark.text for view in visit.views for mark in view.marks}
        errors, tries = {each.text for each in visit.errors}, {each.name for each in visit.sent}
        is_wild = visit.storm_pause is not None or visit.kept_navigating or visit.is_frozen
        return said, visit.final.dialogs, errors, tries, visit.left_for, visit.reload, is_wild

    return course(one) == course(other) and is_in_the_same_state(one.final, other.final)
