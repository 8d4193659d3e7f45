"""Z1's variables in a project's `.env`, which mostly belongs to the app."""

import io
import re
from pathlib import Path

from dotenv.main import resolve_variables
from dotenv.parser import parse_stream

Z1_STATEMENT = re.compile(r"\s*(?:export\s+)?(Z1_\w+)")


def read_env_file(path: Path) -> tuple[dict[str, str], list[str]]:
    """The `Z1_*` variables, and warnings. The app's own lines never cause one."""
    try:
        # A folder of that name is someone's virtual environment.
        text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    except OSError as error:
        return {}, [f"{path} is ignored: {error.strerror}."]
    if "\0" in text:
        return {}, [f"{path} is ignored: it is not UTF-8 text. Save it as UTF-8."]

    statements = list(parse_stream(io.StringIO(text)))
    warnings = [
        f"{named[1]} in {path} is ignored: its line does not parse. Write {named[1]}=value."
        for statement in statements
        if statement.value is None and (named := Z1_STATEMENT.match(statement.original.string))
    ]
    pairs = [(statement.key, statement.value) for statement in statements if statement.key]
    values = resolve_variables(pairs, override=True)
    variables = {key: value for key, value in values.items() if key.startswith("Z1_") and value}
    return variables, warnings
