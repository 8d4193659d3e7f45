"""The pictures that `expect: {screenshot}` compares with. They belong in version control."""

import sys
import tempfile
from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path

from z1py.browser.store import ScreenshotStore
from z1py.clients.artifacts import file_name, write_file
from z1py.clients.expecting import attempts
from z1py.clients.slate import Slate
from z1py.contract.errors import Code, Z1Error
from z1py.contract.expectations import ExpectScreenshot
from z1py.contract.screenshots import Comparison, ScreenshotRecord


@dataclass(frozen=True)
class Baselines:
    scenario: Path
    artifacts: Path
    update: bool

    def check(self, slate: Slate, expected: ExpectScreenshot) -> str | None:
        """Says so if it wrote a baseline. A missing one fails, or CI would pass on nothing."""
        # Fonts differ from one system to the next.
        name = f"{file_name(expected.screenshot)}-{sys.platform}"
        path = self.scenario.parent / "screenshots" / self.scenario.stem / f"{name}.png"
        if self.update or not path.exists():
            record, png = _steady_picture(slate, expected)
            if path.exists() and _compared(record, png, path, expected) is None:
                return None
            if self.update:
                write_file(path, png)
                return f"wrote {path}"
            actual = write_file(self.artifacts / path.name, png)
            remedy = f"Run with --update-screenshots, or copy {actual} there."
            raise Z1Error(Code.NOT_FOUND, f"there is no baseline {path}", remedy)
        for _ in attempts(expected.timeout_ms):
            record, png = _picture(slate, expected)
            if (difference := _compared(record, png, path, expected)) is None:
                return None
        assert difference
        write_file(self.artifacts / path.name, png)
        marked = b64decode(difference.images()[0].base64)
        diff = write_file(self.artifacts / f"{name}-diff.png", marked)
        sizes = "" if difference.same_size else ", which has another size"
        cause = (
            f"{difference.changed:.2%} of pixels ({difference.changed_pixels:,}) differ from "
            f"{path}{sizes}; max_diff allows {expected.max_diff:.2%}"
        )
        remedy = f"See {diff}. If the change is meant, run with --update-screenshots."
        raise Z1Error(Code.TIMEOUT, cause, remedy)


def _picture(slate: Slate, expected: ExpectScreenshot) -> tuple[ScreenshotRecord, bytes]:
    return slate.screenshot(expected.model_dump(include={"selector", "nth", "full_page"}))


def _steady_picture(slate: Slate, expected: ExpectScreenshot) -> tuple[ScreenshotRecord, bytes]:
    """The first that equals the one before, so that no baseline is taken mid-animation."""
    from z1py.browser.pictures import decoded

    earlier = None
    for _ in attempts(expected.timeout_ms):
        record, png = _picture(slate, expected)
        if (pixels := decoded(png)) == earlier:
            break
        earlier = pixels
    return record, png


def _compared(
    record: ScreenshotRecord, png: bytes, baseline: Path, expected: ExpectScreenshot
) -> Comparison | None:
    """None if they are alike enough."""
    from z1py.browser.difference import compare

    with tempfile.TemporaryDirectory() as folder:
        store = ScreenshotStore(Path(folder))
        store.save(record.model_copy(update={"name": "actual"}), png)
        try:
            store.save(record.model_copy(update={"name": "baseline"}), baseline.read_bytes())
            comparison = compare(store, "actual", "baseline", expected.threshold)
        except (OSError, Z1Error):
            remedy = "Delete it, and run with --update-screenshots."
            raise Z1Error(Code.INVALID_FILE, f"cannot read {baseline} as a PNG", remedy) from None
    return comparison if comparison.changed > expected.max_diff else None
