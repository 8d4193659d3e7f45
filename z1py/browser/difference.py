"""What changed between two screenshots. It loads Pillow and blocks, so use it in a thread."""

from collections.abc import Iterator
from functools import reduce

from PIL import Image, ImageChops, ImageDraw

from z1py.browser.pictures import decoded, shrunk
from z1py.browser.store import ScreenshotStore
from z1py.contract.errors import Code, Z1Error
from z1py.contract.screenshots import Box, Comparison

MAX_REGIONS = 10
_CELL = 16  # Changes in neighbouring squares of this many pixels are one region.
_CHANGED = 255
_FADE = 0.7
_RED = (230, 0, 40)


def compare(store: ScreenshotStore, name: str, against: str, threshold: float) -> Comparison:
    (new, new_png), (old, old_png) = store.load(name), store.load(against)
    if new.kind != old.kind:
        raise Z1Error(
            Code.INVALID_ARGUMENT,
            f'"{new.name}" is {new.kind} and "{old.name}" is {old.kind}, '
            "and the two kinds differ even where the page does not",
            "Take both in a browser that Z1 launched, or both in the user's tab.",
        )
    after, before = decoded(new_png), decoded(old_png)
    mask, compared = _changed_pixels(after, before, threshold)
    changed = mask.histogram()[_CHANGED]
    regions = sorted(_regions(mask), key=lambda box: -box.width * box.height)
    comparison = Comparison(
        name=new.name,
        against=old.name,
        changed=changed / compared,
        changed_pixels=changed,
        same_size=after.size == before.size,
        regions=regions[:MAX_REGIONS],
        region_count=len(regions),
    )
    if not comparison.same_size:
        comparison.notes.append(
            f"the sizes differ, {new.width}x{new.height} against {old.width}x{old.height}: "
            "they are aligned at the top left, and what only one covers counts as changed"
        )
    return comparison.showing(*shrunk(_marked(after, mask, regions))) if changed else comparison


def _changed_pixels(
    after: Image.Image, before: Image.Image, threshold: float
) -> tuple[Image.Image, int]:
    """A mask that spans both images, and how many pixels lie in at least one of them."""
    mask = Image.new("L", (max(after.width, before.width), max(after.height, before.height)))
    for image in (after, before):
        mask.paste(_CHANGED, (0, 0, *image.size))
    covered = mask.histogram()[_CHANGED]
    # Of the part that they share, by the colour channel that differs most.
    distance = reduce(ImageChops.lighter, ImageChops.difference(after, before).split())
    mask.paste(distance.point(lambda level: _CHANGED if level > threshold * 255 else 0))
    return mask, covered


def _regions(mask: Image.Image) -> Iterator[Box]:
    cells = mask.reduce(_CELL)  # A cell with one changed pixel still rounds to 1.
    unvisited = {divmod(at, cells.width)[::-1] for at, level in enumerate(cells.tobytes()) if level}
    while unvisited:
        region = [unvisited.pop()]
        for x, y in region:
            neighbours = unvisited & {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
            unvisited -= neighbours
            region += neighbours
        xs, ys = zip(*region, strict=True)
        left, top = min(xs) * _CELL, min(ys) * _CELL
        tight = mask.crop((left, top, (max(xs) + 1) * _CELL, (max(ys) + 1) * _CELL)).getbbox()
        assert tight
        x, y, right, bottom = tight
        yield Box(x=left + x, y=top + y, width=right - x, height=bottom - y)


def _marked(after: Image.Image, mask: Image.Image, regions: list[Box]) -> Image.Image:
    picture = Image.new("RGB", mask.size, "white")
    picture.paste(Image.blend(after, picture.crop((0, 0, *after.size)), _FADE))
    picture.paste(_RED, mask=mask)
    pen = ImageDraw.Draw(picture)
    for box in regions[:MAX_REGIONS]:
        frame = (box.x - 4, box.y - 4, box.x + box.width + 3, box.y + box.height + 3)
        pen.rectangle(frame, outline=_RED, width=2)
    return picture
