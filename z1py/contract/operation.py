"""How a capability is declared.

An operation's fields are its arguments and its docstring is its description. The MCP tool list,
`z1 call`, the Python client, the reference and the TypeScript types all derive from it.
"""

from typing import ClassVar, Generic, TypeVar, cast

from z1py.contract.access import Tier
from z1py.contract.errors import Code
from z1py.contract.model import Model

A = TypeVar("A", bound=Model)


class Image(Model):
    mime_type: str
    base64: str


class Result(Model):
    def render(self) -> str:
        """The short text that an agent reads."""
        raise NotImplementedError

    def images(self) -> list[Image]:
        return []


class Done(Model):
    """The answer to a command that has nothing to say."""


class Command(Model, Generic[A]):
    """A message that is answered with an `A`."""

    command: ClassVar[str]
    # Set if the page carries it out: the file in inject/parts/, or "core" for the agent itself.
    part: ClassVar[str | None] = None
    # A page says what failed, but never what to do about it.
    remedies: ClassVar[dict[Code, str]] = {}
    answer_holds_page_text: ClassVar[bool] = True  # If so, it is redacted on arrival.
    answer_is_verbatim: ClassVar[bool] = False  # If not, its lone surrogates are replaced.

    @classmethod
    def answer_type(cls) -> type[A]:
        for base in cls.__mro__:
            metadata = getattr(base, "__pydantic_generic_metadata__", None)
            if metadata and metadata["args"]:
                return cast(type[A], metadata["args"][0])
        raise TypeError(f"{cls.__name__} does not name the type of its answer")

    @classmethod
    def page_answer_type(cls) -> type[Model]:
        """What the page answers, where the hub adds to that before it replies."""
        return cls.answer_type()


R = TypeVar("R", bound=Result)


class Operation(Command[R], Generic[R]):
    tier: ClassVar[Tier]
    destructive: ClassVar[bool] = False  # May lose the user's data or input.
    idempotent: ClassVar[bool] = False
    is_tool: ClassVar[bool] = True  # False for what only Z1's own commands use.
    how_to_narrow: ClassVar[str] = "Ask for less"  # Said when a reply is cut.

    def needed_tier(self) -> Tier:
        return self.tier
