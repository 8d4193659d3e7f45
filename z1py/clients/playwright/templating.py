from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from z1py.clients.playwright.steps import literal
from z1py.contract.text import one_line

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "templates"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {"js": literal, "comment": lambda text: one_line(text, 300)}


def rendered(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.js.jinja").render(**values)
