import io
from base64 import b64decode

import pytest
from PIL import Image

from z1py.browser.difference import compare
from z1py.contract.errors import Z1Error


def page(*patches, size=(200, 100)):
    image = Image.new("RGB", size, "white")
    for colour, box in patches:
        image.paste(colour, box)
    return image


def boxes(comparison):
    return [(box.x, box.y, box.width, box.height) for box in comparison.regions]


def test_equal_screenshots_have_no_change_and_no_image(store, save):
    save("a", page())
    save("b", page())
    comparison = compare(store, "a", "b", 0)
    assert (comparison.render(), comparison.images()) == ('"a" against "b": no pixel changed', [])


def test_changes_are_counted_located_and_marked_down_to_one_pixel(store, save):
    save("before", page())
    save("after", page(("black", (10, 20, 50, 30)), ("yellow", (150, 70, 151, 71))))
    comparison = compare(store, "after", "before", 0.02)
    assert (comparison.changed_pixels, comparison.changed) == (401, 401 / 20_000)
    assert boxes(comparison) == [(10, 20, 40, 10), (150, 70, 1, 1)]
    marked = Image.open(io.BytesIO(b64decode(comparison.images()[0].base64)))
    assert (marked.getpixel((20, 25)), marked.getpixel((100, 90))) == ((230, 0, 40), (255,) * 3)


@pytest.mark.parametrize(("threshold", "pixels"), [(0, 100), (0.03, 100), (0.05, 0)])
def test_the_threshold_ignores_faint_differences(store, save, threshold, pixels):
    save("before", page())
    save("after", page(((255, 245, 255), (0, 0, 10, 10))))
    assert compare(store, "after", "before", threshold).changed_pixels == pixels


def test_what_only_one_of_two_sizes_covers_counts_as_changed(store, save):
    save("wide", page(size=(200, 100)))
    save("tall", page(size=(100, 200)))
    comparison = compare(store, "tall", "wide", 0)
    assert (comparison.same_size, comparison.changed) == (False, 2 / 3)
    assert "the sizes differ, 100x200 against 200x100" in comparison.render()


def test_a_real_screenshot_is_never_compared_with_a_re_rendered_one(store, save):
    save("a", page())
    save("b", page(), kind="re-rendered")
    with pytest.raises(Z1Error, match='"a" is real and "b" is re-rendered'):
        compare(store, "a", "b", 0)
