"""The pictures of one visit: one for each way that the page has looked."""

from contextlib import suppress
from itertools import chain

from z1py.browser.driver import Page
from z1py.contract.errors import Z1Error
from z1py.contract.views import View
from z1py.sweep.evidence.views import is_in_the_same_state, looks_the_same

MAX_PICTURES = 12


class Pictures:
    def __init__(self, page: Page) -> None:
        self.is_open = False  # No picture is taken until it is.
        self._page = page
        self._pictures: list[tuple[View, str]] = []

    async def add(self, view: View) -> None:
        pictures = self._pictures
        if not self.is_open or any(is_in_the_same_state(shown, view) for shown, _ in pictures):
            return
        with suppress(Z1Error):  # A verdict is worth having without its picture.
            pictures[MAX_PICTURES - 1 :] = [(view, await self._page.capture(None))]

    def picture_of(self, view: View) -> str | None:
        """A PNG in base64."""
        same = (png for shown, png in self._pictures if is_in_the_same_state(shown, view))
        alike = (png for shown, png in reversed(self._pictures) if looks_the_same(shown, view))
        return next(chain(same, alike), self._pictures[-1][1] if self._pictures else None)
