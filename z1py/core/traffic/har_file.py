"""Reads a HAR file. Tools differ in what they leave out, write as null, or put in quotes."""

import base64
import json
import re
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model, first_problems
from z1py.core.secrets.redaction import REDACTED
from z1py.core.traffic.bodies import is_stand_in

MAX_FILE_BYTES = 256 * 1024 * 1024
SAVE_AGAIN = "Save it with its content from the browser, or from z1 proxy --bodies."
_SIZE_TOLERANCE = 32  # A byte order mark or the frame of a compression may count towards a size.
_EXPECTED = {"int": "a whole number", "string": "a text", "list": "a list", "model": "an object"}


class _Part(Model):
    model_config = ConfigDict(extra="ignore", alias_generator=to_camel, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        is_object = isinstance(given, dict)
        return {k: v for k, v in given.items() if v is not None} if is_object else given


class Header(_Part):
    name: str = ""
    value: str = ""


class Content(_Part):
    text: str = ""
    size: int = 0
    encoding: str = ""
    mime_type: str = ""
    _body: bytes

    @model_validator(mode="after")
    def _decode(self) -> Self:
        is_base64 = self.encoding == "base64"
        # Padding is missing where the text was cut, and more than enough does no harm.
        self._body = (
            base64.b64decode(f"{self.text}==") if is_base64 else self.text.encode(errors="replace")
        )
        return self

    @property
    def body(self) -> bytes:
        return self._body

    @property
    def is_whole(self) -> bool:
        """Firefox cuts a long body with no mark. One that was edited is short too, but parses."""
        if not self.text:
            return self.size <= 0
        is_short = len(self.body) + _SIZE_TOLERANCE < self.size and REDACTED not in self.text
        return not (is_stand_in(self.text) or (is_short and not _is_json(self.body)))


class HarRequest(_Part):
    method: str
    url: str
    post_data: Content = Field(default_factory=Content)


class HarResponse(_Part):
    status: int = 0  # As browsers write it where no reply came.
    headers: list[Header] = []
    content: Content = Field(default_factory=Content)


class Entry(_Part):
    request: HarRequest
    response: HarResponse = Field(default_factory=HarResponse)
    rule: str = Field(default="", alias="_rule")


class _Log(_Part):
    entries: list[Entry | None]


class _File(_Part):
    log: _Log


def read_entries(path: Path) -> list[Entry]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Z1Error(Code.LIMIT, f"{path} is over 256 MB", "Record the API calls alone.")
        return [*filter(None, _File.model_validate(json.loads(path.read_bytes())).log.entries)]
    except OSError as error:
        raise Z1Error(Code.INVALID_FILE, f"cannot read {path}: {error.strerror}") from None
    except ValidationError as error:
        problem = _explain(error)
    except json.JSONDecodeError as error:
        problem = f"it stops being JSON at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError):
        problem = "it is not JSON"
    raise Z1Error(Code.INVALID_FILE, f"{path} is no HAR file: {problem}", SAVE_AGAIN)


def _explain(error: ValidationError) -> str:
    for detail in first_problems(error):
        place = re.sub(r"\.(\d+)", r"[\1]", ".".join(map(str, detail["loc"]))) or "it"
        if detail["type"] == "missing":
            return f"it lacks {place}"
        if detail["type"] == "value_error":
            return f"{place}.text is not base64"
        return f"{place} is not {_EXPECTED.get(detail['type'].partition('_')[0], 'valid')}"
    return "most of its entries are damaged"


def _is_json(body: bytes) -> bool:
    try:
        json.loads(body)
    except (ValueError, RecursionError):
        return False
    return True
