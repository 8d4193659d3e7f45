from dataclasses import dataclass, field

from z1py.contract.sweep_results import State
from z1py.sweep.explore.targets import Target
from z1py.sweep.judging.verdicts import Judgement
from z1py.sweep.visits.locating import Whereabouts


@dataclass(frozen=True)
class Outcome:
    """What has come of one state of one request."""

    target: Target
    state: State
    judgement: Judgement
    picture: str | None = None  # A PNG in base64.
    whereabouts: Whereabouts = field(default_factory=Whereabouts)
    layout: list[str] = field(default_factory=list)  # Other pages' texts that the verdict rests on.
    seconds: float = 0  # From the page's first try to its last.
    place: str | None = None  # To fix, where that is known without the page.


def edited_paths(outcome: Outcome) -> list[str]:
    """Of the fields that its reply had otherwise than the real one."""
    return [
        path
        for way in outcome.target.healthy.prepared.get(outcome.state, [])[:1]
        for path in way.paths
    ]
