"""Tells apart the controls of a page that have one name and send one request, by other code."""

from collections import Counter

from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Target

# An id leaves digits out.
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "later")


class Namesakes:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def tell_apart(self, screen: Screen, targets: list[Target]) -> None:
        """In the label of its last step, from which the ids of its results are made."""
        ids = [screen.subject.id_of(each, None, "") for each in targets]
        earlier = max((self._counts[each] for each in ids), default=0)
        self._counts.update(set(ids))
        labelled = [each for each in screen.policy.moves if each.label]
        if earlier and labelled:
            labelled[-1].label = f"{labelled[-1].label} ({_ORDINALS[:earlier][-1]})"
