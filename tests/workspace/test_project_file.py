import pytest

from z1py.contract.errors import Z1Error
from z1py.contract.sweep import Sweep
from z1py.workspace.project_file import sweep_settings

FILE = """# The gate.
[sweep]
scope = "App"
state = "error"
read = ["POST /api/report"]
allow-write = "POST /api/orders"
max-pages = 9
baseline = "ci/baseline.json"
"""


def settings(folder, text, encoding="utf-8"):
    (folder / "z1.toml").write_bytes(text.encode(encoding))
    return sweep_settings(folder)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FILE, "utf-8"),
        (FILE.replace("\n", "\r\n"), "utf-8-sig"),
        ("version = 1\n" + FILE.replace("-", "_").replace("read =", "reads ="), "utf-8"),
    ],
)
def test_it_gives_what_a_call_leaves_out_and_lists_add_up(tmp_path, text, encoding):
    found = settings(tmp_path, text, encoding)

    asked = found.applied_to(Sweep(max_pages=2, reads=["POST /b"], allow_writes=["PUT /c"]))

    assert (asked.scope, asked.states, asked.max_pages) == ("app", ["error"], 2)
    assert asked.reads == ["POST /api/report", "POST /b"]
    assert asked.allow_writes == ["POST /api/orders", "PUT /c"]
    assert found.applied_to(asked) == asked
    assert found.files(tmp_path) == {"baseline": tmp_path / "ci" / "baseline.json"}


def test_steps_need_no_scope_and_no_file_changes_nothing(tmp_path):
    assert sweep_settings(tmp_path).applied_to(Sweep(url="/a")) == Sweep(
        url="/a", exclude=[], reads=[], allow_writes=False
    )
    assert settings(tmp_path, FILE).applied_to(Sweep(trigger="#go")).scope == "load"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[sweep]\nspawn = "npm run dev"', "cannot name a command"),
        ("[sweep]\nraed = []", "did you mean 'read'"),
        ('[sweep]\nscope = "all"', "scope should be"),
        ('read = ["POST /a"]', "'read' outside the table"),
        ("[sweep]\nread = []\nreads = []", "two spellings"),
        ("[sweep]\nread = [POST /a]", "line 2"),
        ("version = 2", "has version 2"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, cause):
    with pytest.raises(Z1Error, match=cause) as raised:
        settings(tmp_path, text)

    assert str(tmp_path / "z1.toml") in raised.value.cause
