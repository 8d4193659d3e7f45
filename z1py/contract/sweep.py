"""The sweep: forcing each state of an endpoint, and judging what the page makes of it."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator
from pydantic.json_schema import SkipJsonSchema

from z1py.contract.access import Tier
from z1py.contract.operation import Operation, Result
from z1py.contract.steps import MAX_STEPS, Step
from z1py.contract.sweep_results import Scope, State, SweepResults
from z1py.contract.sweep_text import for_an_agent

# As it is copied from a reply, or read from YAML.
FindingId = Annotated[str, BeforeValidator(lambda given: str(given).strip("[] ").lower())]

FOUND = "found on "  # Begins a progress message that tells of a problem.
MAX_PAGES = 250
MAX_SECONDS = 1800


class Swept(SweepResults, Result):
    def render(self) -> str:
        return for_an_agent(self) + (f"\nEvidence: {self.evidence}" if self.evidence else "")


def as_list(given: object) -> object:
    return [given] if isinstance(given, str) else given


def _as_flag_or_list(given: object) -> object:
    is_a_flag = isinstance(given, str) and given.strip().lower() in ("true", "false")
    return given if is_a_flag else as_list(given)


def _as_flag_or_ref(given: object) -> object:
    word = given.strip().lower() if isinstance(given, str) else None
    return word == "true" if word in ("true", "false") else given


_FLAG_OR_REF = WithJsonSchema({"type": ["boolean", "string"]})
_FLAG_OR_MATCHES = WithJsonSchema({"type": ["boolean", "array"], "items": {"type": "string"}})
_OBJECTS = WithJsonSchema({"type": "array", "items": {"type": "object"}})


class Sweep(Operation[Swept]):
    """Find the states that an app gets wrong, in one call. Makes each API call hang, come back
    empty, fail, repeat and race, and reports problems (crashes, endless spinners, false successes,
    lost input), each with the line to fix and an [id], which names its screenshot. Works in
    copies of your tab, and changes no data. If it times out, call again to collect the result."""

    command = "z1_sweep"
    tier = Tier.WRITE
    destructive = True  # With allow_writes.
    how_to_narrow = "Pass `match` to sweep one endpoint"

    match: str | None = None
    changed: Annotated[bool | str, BeforeValidator(_as_flag_or_ref), _FLAG_OR_REF] = Field(
        default=False, description="Only what edits reach"
    )
    scope: Scope = Field(
        default="load", description="page: also its buttons and forms; app: every page"
    )
    states: list[State] | None = Field(default=None, min_length=1)
    trigger: str | None = Field(default=None, description="Selector to click")
    steps: Annotated[list[Step] | None, _OBJECTS] = Field(
        default=None,
        min_length=1,
        max_length=MAX_STEPS,
        description='As [{"fill":{"fields":{...}}},{"click":"text=Save"}]',
    )
    url: str | None = None
    exclude: Annotated[list[str], BeforeValidator(as_list)] = Field(
        default=[], max_length=200, description="Pages and endpoints"
    )
    only: list[FindingId] | None = Field(
        default=None, min_length=1, description="Problem ids to repeat"
    )
    reads: Annotated[list[str], BeforeValidator(as_list)] = Field(
        default=[], max_length=200, description="Matches that change nothing"
    )
    allow_writes: Annotated[
        bool | list[str], BeforeValidator(_as_flag_or_list), _FLAG_OR_MATCHES
    ] = False
    timeout_ms: int = Field(default=10_000, ge=100, le=600_000)
    shard: str | None = Field(default=None, description="I/N")
    max_pages: int = Field(default=MAX_PAGES, ge=1)
    max_seconds: int = Field(default=MAX_SECONDS, ge=1)
    # These are the command's.
    save_evidence: SkipJsonSchema[bool] = False
    api_schema: SkipJsonSchema[str | None] = None
    signed_out: SkipJsonSchema[str | None] = None  # Where a `--setup` has begun.

    @model_validator(mode="before")
    @classmethod
    def _first_step_may_name_the_page(cls, given: Any) -> Any:
        steps = given.get("steps") if isinstance(given, dict) else None
        first = steps[0] if isinstance(steps, list) and steps else None
        if not (isinstance(first, dict) and first.keys() == {"navigate"} and steps):
            return given
        page = first["navigate"]
        url = page.get("url") if isinstance(page, dict) else page
        return given | {"url": url, "steps": steps[1:] or None}

    @model_validator(mode="after")
    def _has_one_way(self) -> Self:
        if self.trigger and self.steps:
            raise ValueError("give `trigger` or `steps`; a trigger is one click")
        if (self.trigger or self.steps) and self.scope != "load":
            raise ValueError(f"scope {self.scope} finds the steps itself, so leave one of them out")
        if self.changed and (self.only or self.trigger or self.steps or self.scope == "page"):
            raise ValueError("`changed` is for a sweep of the whole app, so leave out the rest")
        if self.changed:
            self.scope = "app"
        self.share()
        return self

    def share(self) -> tuple[int, int]:
        """Which shard this is, from 1, and how many there are."""
        index, _, count = (self.shard or "1/1").replace(" ", "").partition("/")
        if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count)):
            raise ValueError("write `shard` as I/N, with I from 1 to N, such as 2/4")
        return int(index), int(count)


class StopSweep(Operation[Swept]):
    """Ends the latest sweep that has these arguments, and gives its results so far."""

    command = "stop_sweep"
    tier = Tier.READ
    is_tool = False

    sweep: Sweep


SweepOperation = Sweep | StopSweep
