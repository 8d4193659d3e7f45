import io
import random
from base64 import b64decode

import pytest
from PIL import Image

from z1py.browser.pictures import MAX_SHOWN_BYTES, for_agent
from z1py.contract.errors import Z1Error


def png_of(image):
    png = io.BytesIO()
    image.save(png, "png", compress_level=1)
    return png.getvalue()


def test_a_small_picture_is_sent_byte_for_byte():
    png = png_of(Image.new("RGB", (1280, 720)))
    image, scale = for_agent(png)
    assert (b64decode(image.base64), scale) == (png, 1)


def test_a_large_picture_is_scaled_and_keeps_its_shape():
    image, scale = for_agent(png_of(Image.new("RGB", (1000, 3136))))
    assert (Image.open(io.BytesIO(b64decode(image.base64))).size, scale) == ((500, 1568), 0.5)


def test_a_picture_that_does_not_compress_still_fits():
    noise = Image.frombytes("RGB", (1200, 1200), random.Random(1).randbytes(3 * 1200 * 1200))
    image, _ = for_agent(png_of(noise))
    assert image.mime_type == "image/jpeg"
    assert len(b64decode(image.base64)) <= MAX_SHOWN_BYTES


def test_a_cut_file_is_called_damaged():
    with pytest.raises(Z1Error, match="damaged"):
        for_agent(png_of(Image.new("RGB", (2000, 2000)))[:200])
