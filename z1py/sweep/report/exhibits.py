"""What a report shows of a problem: its pictures, and the source around its place."""

from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from textwrap import dedent

from PIL import ImageChops

from z1py.browser.pictures import decoded
from z1py.contract.errors import Z1Error
from z1py.contract.operation import Image
from z1py.contract.places import Region
from z1py.contract.sweep_results import StateResult
from z1py.contract.text import shortened
from z1py.core.secrets.redaction import redact_text
from z1py.workspace.source_files import SourceFiles, split_place

LINES_AROUND = 4
MAX_LINE_LENGTH = 160
_MOST_OF_A_PICTURE = 0.8  # A mark around more than this points at nothing.


class Exhibits:
    def __init__(self, load_picture: Callable[[str], Image], project: Path) -> None:
        self._load = cache(load_picture)
        self._files = SourceFiles(project)

    def picture_url(self, name: str | None) -> str:
        image = self._picture(name)
        return f"data:{image.mime_type};base64,{image.base64}" if image else ""

    def faulty_parts(self, finding: StateResult) -> list[Region]:
        """Where something is missing, they are what differs from the healthy page."""
        names = (finding.screenshot, finding.healthy_screenshot)
        images = [] if finding.marked else list(filter(None, map(self._picture, names)))
        if len(images) < len(names):
            return finding.marked
        faulty, healthy = (decoded(b64decode(each.base64)) for each in images)
        left, top, right, bottom = ImageChops.difference(faulty, healthy).getbbox() or (0, 0, 0, 0)
        x, y = 100 / faulty.width, 100 / faulty.height
        area = Region(
            left=left * x, top=top * y, width=(right - left) * x, height=(bottom - top) * y
        )
        return [area] if 0 < area.width * area.height < _MOST_OF_A_PICTURE * 100**2 else []

    def source_around(self, place: str | None) -> list[tuple[int, str, bool]]:
        """Each line's number and text, and whether it is the one."""
        file, number = split_place(place or "")
        first = max(number - LINES_AROUND, 1)
        lines = self._files.lines(file)[first - 1 : number + LINES_AROUND] if number else []
        text = redact_text(dedent("\n".join(lines)))
        return [
            (at, shortened(each, MAX_LINE_LENGTH), at == number)
            for at, each in enumerate(text.split("\n") if lines else (), first)
        ]

    def _picture(self, name: str | None) -> Image | None:
        with suppress(Z1Error):  # A report is worth having without a picture.
            return self._load(name) if name else None
        return None
