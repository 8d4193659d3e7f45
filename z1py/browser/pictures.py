"""Pictures of a size that suits an agent. All here blocks, so call it in a thread."""

import io
from base64 import b64encode
from typing import TYPE_CHECKING

from z1py.browser.png import size_of
from z1py.contract.errors import Code, Z1Error
from z1py.contract.operation import Image

if TYPE_CHECKING:
    from PIL.Image import Image as Pixels

MAX_SHOWN_SIDE = 1568  # Models scale anything larger down themselves.
MAX_SHOWN_BYTES = 700_000  # In base64, still under the 1 MB that some clients allow a message.
_JPEG_QUALITIES = (85, 60, 30, 10)


def for_agent(png: bytes) -> tuple[Image, float]:
    """The image to send, and its scale. One that is small enough goes as it is."""
    if max(size_of(png)) <= MAX_SHOWN_SIDE and len(png) <= MAX_SHOWN_BYTES:
        return _image("png", png), 1
    return shrunk(decoded(png))


def shrunk(pixels: "Pixels") -> tuple[Image, float]:
    scale = min(1, MAX_SHOWN_SIDE / max(pixels.size))
    width, height = (max(1, round(side * scale)) for side in pixels.size)
    pixels = pixels.resize((width, height), reducing_gap=2)
    kind, content = "png", _encoded(pixels, "png", compress_level=3)
    for quality in _JPEG_QUALITIES:
        if len(content) > MAX_SHOWN_BYTES:
            kind, content = "jpeg", _encoded(pixels, "jpeg", quality=quality)
    return _image(kind, content), scale


def decoded(png: bytes) -> "Pixels":
    import PIL.Image

    try:
        return PIL.Image.open(io.BytesIO(png), formats=["png"]).convert("RGB")
    except (OSError, SyntaxError) as error:
        cause = f"the screenshot's image is damaged ({error})"
        raise Z1Error(Code.INVALID_FILE, cause, "Take it again.") from None


def _encoded(pixels: "Pixels", kind: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    pixels.save(buffer, kind, **options)
    return buffer.getvalue()


def _image(kind: str, content: bytes) -> Image:
    return Image(mime_type=f"image/{kind}", base64=b64encode(content).decode())
