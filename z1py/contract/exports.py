"""What `z1 export` reads, besides the audit trail."""

from typing import Annotated, Any

from pydantic import Field

from z1py.contract.access import Tier
from z1py.contract.model import Model
from z1py.contract.operation import Command, Done, Operation, Result
from z1py.contract.text import counted


class Har(Result):
    log: dict[str, Any]

    def render(self) -> str:
        return counted(len(self.log["entries"]), "request")


class ReadHar(Operation[Har]):
    """The kept requests, as HAR 1.2."""

    command = "har"
    tier = Tier.READ
    is_tool = False


class RecordedStep(Model):
    name: str
    arguments: dict[str, Any]
    gap: str | None = None  # Why it cannot be replayed.


class Recording(Result):
    steps: list[RecordedStep]
    variables: list[str]  # Those that stand in for secrets.
    warnings: list[str]

    def render(self) -> str:
        return counted(len(self.steps), "step")


class SignInTyped(Command[Done]):
    """A user is filling in a sign-in form. The password itself stays in the page."""

    command = "sign_in_typed"

    path: str = Field(pattern=r"^/([^/\\]|$)", max_length=2000)
    fields: dict[Annotated[str, Field(max_length=500)], Annotated[str, Field(max_length=500)]] = (
        Field(max_length=5)
    )
    password: str = Field(max_length=500)  # Its selector.


class ReadSignIn(Operation[Recording]):
    """The latest sign-in in any tab, as the steps of a scenario."""

    command = "sign_in"
    tier = Tier.READ
    is_tool = False


class ReadRecording(Operation[Recording]):
    """The recent calls, as the steps of a scenario."""

    command = "scenario"
    tier = Tier.READ
    is_tool = False

    last: int | None = Field(default=None, ge=1)
