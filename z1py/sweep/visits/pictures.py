"""The pictures of one visit: one for each way that the page has looked."""

from contextlib import suppress

from z1py.browser.driver import Page
from z1py.contract.errors import Z1Error
from z1py.contract.views import View
from z1py.sweep.evidence.views import looks_the_same

MAX_PICTURES = 6


class Pictures:
    def __init__(self, page: Page) -> None:
        self.is_open = False  # No picture is taken until it is.
        self._page = page
        self._pictures: list[tuple[View, str]] = []

    async def add(self, view: View) -> None:
        pictures = self._pictures
        if not self.is_open or (pictures and looks_the_same(pictures[-1][0], view)):
            return
        with suppress(Z1Error):  # A verdict is worth having without its picture.
            pictures[MAX_PICTURES - 1 :] = [(view, await self._page.capture(None))]

    def picture_of(self, view: View) -> str | None:
        """A PNG in base64."""
        alike = (png for shown, png in reversed(self._pictures) if looks_the_same(shown, view))
        return next(alike, self._pictures[-1][1] if self._pictures else None)
