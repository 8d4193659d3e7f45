"""Small files for a form that needs one. `sample:NAME` names them, wherever a path can stand."""

from base64 import b64decode

PREFIX = "sample:"
_CONTENTS = {
    "csv": b"name,amount\nZinnia,42\n",
    "json": b'[{"name": "Zinnia"}]\n',
    "pdf": b"%PDF-1.4\n%%EOF\n",
    "png": b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
    ),
}


def sample_file(value: str) -> tuple[str, bytes] | None:
    """Its name and its content."""
    name = value.removeprefix(PREFIX)
    content = _CONTENTS.get(name.rpartition(".")[2], b"Zinnia grows well in the sun.\n")
    return (name, content) if value.startswith(PREFIX) else None
