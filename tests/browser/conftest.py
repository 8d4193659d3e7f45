import io

import pytest

from z1py.browser.store import ScreenshotStore
from z1py.contract.screenshots import ScreenshotRecord


@pytest.fixture
def store(tmp_path):
    return ScreenshotStore(tmp_path)


@pytest.fixture
def save(store):
    """Saves a Pillow image under a name."""

    def save(name, image, kind="real"):
        png = io.BytesIO()
        image.save(png, "png")
        size = {"width": image.width, "height": image.height}
        taken = {"of": "viewport", "url": "/", "taken_at": "2026-01-01T00:00:00Z"}
        return store.save(ScreenshotRecord(name=name, kind=kind, **size, **taken), png.getvalue())

    return save
