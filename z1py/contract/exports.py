"""What `z1 export` reads, besides the audit trail."""

from typing import Any

from pydantic import Field

from z1py.contract.access import Tier
from z1py.contract.model import Model
from z1py.contract.operation import Operation, Result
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


class ReadRecording(Operation[Recording]):
    """The recent calls, as the steps of a scenario."""

    command = "scenario"
    tier = Tier.READ
    is_tool = False

    last: int | None = Field(default=None, ge=1)
