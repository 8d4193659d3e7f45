"""The app's components."""

from typing import Literal

from pydantic import Field

from z1py.contract.access import Tier
from z1py.contract.model import Model
from z1py.contract.operation import Operation, Result
from z1py.contract.text import one_line


class ComponentLine(Model):
    depth: int
    name: str
    count: int  # Like siblings are folded into the first.
    below: int = 0  # Components under this line that `depth` left out.


class ComponentTree(Result):
    react: Literal["development", "production", "none"]
    tree: list[ComponentLine]

    def render(self) -> str:
        return "\n".join(
            f"{'  ' * line.depth}{one_line(line.name, 80)}{f' x{line.count}' * (line.count > 1)}"
            for line in self.tree
        )


class Components(Operation[ComponentTree]):
    """Show the live React component tree."""

    command = "z1_components"
    part = "react"
    tier = Tier.READ
    how_to_narrow = "Lower `depth`, or start from `name` or `selector`"

    name: str | None = None
    selector: str | None = None
    depth: int = Field(default=30, ge=1)


ComponentOperation = Components
