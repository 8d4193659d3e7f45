"""What one page of a sweep has to know of the others. It holds only hashes, so it can be saved."""

from collections import defaultdict
from hashlib import blake2s

from z1py.contract.text import compact_json


def digest(*parts: object) -> str:
    return blake2s(compact_json(parts).encode(), digest_size=6).hexdigest()


class Knowledge:
    def __init__(self) -> None:
        self.claims: dict[str, str] = {}  # The page on which each shared thing is tried.
        self.facts: dict[str, set[str]] = defaultdict(set)  # What each page has as it loads.

    def claim(self, page: str, *what: object) -> str | None:
        """The page that has claimed it before."""
        earlier = self.claimed(*what)
        self.claims.setdefault(digest(*what), page)
        return earlier

    def claimed(self, *what: object) -> str | None:
        return self.claims.get(digest(*what))

    def note(self, page: str, kind: str, values: set[str]) -> None:
        self.facts[page].update(digest(kind, each) for each in values)

    def has(self, page: str, kind: str, value: str) -> bool:
        return digest(kind, value) in self.facts[page]

    def any_has(self, kind: str, value: str) -> bool:
        fact = digest(kind, value)
        return any(fact in each for each in self.facts.values())
