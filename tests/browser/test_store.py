import io

import pytest
from PIL import Image

from z1py.browser.store import MAX_SCREENSHOTS
from z1py.contract.catalogue import parse_operation
from z1py.contract.errors import Z1Error

RED, BLUE = Image.new("RGB", (4, 3), "red"), Image.new("RGB", (4, 3), "blue")


def name_of(typed):
    return parse_operation("z1_screenshot", {"name": typed}).name


def test_any_name_stays_in_the_folder_and_apart_from_the_others(store, save):
    names = ["..", ".", "a b", "a-b", "CON", "-rf", "登录", "注册", "é" * 100, 'a:"b"?*', "🙂"]
    for name in names:
        assert not save(name_of(name), RED)
    assert [store.load(name)[0].name for name in names] == names
    assert {path.parent for path in store.folder.parent.rglob("*.png")} == {store.folder}
    assert len(store.gallery().screenshots) == len(names)


@pytest.mark.parametrize("typed", ["Café", " café ", "CAFÉ.png", "cafe\u0301"])
def test_other_spellings_of_a_name_replace_it(store, save, typed):
    save("café", RED)
    assert save(name_of(typed), BLUE)
    assert Image.open(io.BytesIO(store.load("café")[1])).tobytes() == BLUE.tobytes()


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        *((path, "not a path") for path in ("../up", "/tmp/a.png", "C:\\a")),
        *((odd, "1 to 100 characters") for odd in ("", " ", "a" * 101)),
        *((odd, "control characters") for odd in ("a\nb", "a\0")),
    ],
)
def test_what_is_no_name_is_refused_with_the_reason(typed, reason):
    with pytest.raises(Z1Error, match=reason):
        name_of(typed)


def test_a_missing_name_suggests_the_nearest(store, save):
    save("before", RED)
    with pytest.raises(Z1Error, match=r'^not_found.*did you mean "before"'):
        store.load("befor")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda png: png.replace(b'"version": 1', b'"version": 2'), "has format 2"),
        (lambda png: png[:20], "Z1 did not save it"),
    ],
)
def test_a_newer_or_damaged_file_is_reported_and_hides_no_other(store, save, damage, reason):
    save("odd", RED)
    (path,) = store.folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    save("good", RED)
    with pytest.raises(Z1Error, match=reason):
        store.load("odd")
    gallery = store.gallery()
    assert [record.name for record in gallery.screenshots] == ["good"]
    assert reason in gallery.render()


def test_a_full_store_refuses_a_new_name_and_takes_an_old_one(store, save):
    save("old", RED)
    for number in range(1, MAX_SCREENSHOTS):
        (store.folder / f"{number}.png").touch()
    with pytest.raises(Z1Error, match=r"^limit"):
        save("new", RED)
    assert save("old", BLUE)
