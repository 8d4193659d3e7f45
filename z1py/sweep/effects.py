"""What a request does to the server's data, as far as Z1 can tell."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Effect:
    kind: Literal["read", "renewal", "write"]
    reason: str | None = None  # Without one, it is not worth listing.
    is_by_protocol: bool = False  # Then it does not matter what was done to send it.

    @property
    def is_write(self) -> bool:
        return self.kind == "write"


PLAIN_READ = Effect("read")
READ_BY_PROTOCOL = Effect("read", is_by_protocol=True)
SIGN_OUT = Effect("write", "it signs out")
READ_BY_NAME = Effect("read", "its name says that it reads")
