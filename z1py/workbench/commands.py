"""What a page may ask for. Nothing here takes a program to run or an address to reach."""

import re
import time
from dataclasses import dataclass
from typing import Annotated, Literal, assert_never, cast

from mcp import types
from mcp.shared.dispatcher import ProgressFnT
from mcp.shared.uri_template import UriTemplate
from pydantic import Field
from yarl import URL

from z1py.contract.model import Model
from z1py.workbench.board import Json
from z1py.workbench.connection import Connection, Session
from z1py.workbench.lists import wire
from z1py.workbench.problems import Failure, Problem
from z1py.workbench.questions import Action
from z1py.workbench.sign_in import SignIn
from z1py.workbench.tool_calls import call_tool
from z1py.workbench.views import Views

# An expression such as `{id}` or `{+path}`. One such as `{?page}` may be left out.
_NEEDED_EXPRESSION = re.compile(r"\{\+?(\w[^}]*)\}")


class Run(Model):
    """Calls a tool, reads a resource or a template, or gets a prompt."""

    do: Literal["tool", "resource", "template", "prompt"]
    name: str
    arguments: Json = {}
    meta: Json = {}


class OpenView(Model):
    do: Literal["open_view"]
    uri: str
    runtime: Literal["mcp", "openai"]
    globals: Json
    has_own_origin: bool = True


class Answer(Model):
    do: Literal["answer"]
    question: str
    action: Action
    content: Json | None = None


class SetLogLevel(Model):
    do: Literal["set_log_level"]
    level: types.LoggingLevel


class SetRoots(Model):
    do: Literal["set_roots"]
    roots: list[str] = Field(max_length=100)


class SetRevision(Model):
    do: Literal["set_revision"]
    revision: str


class Control(Model):
    do: Literal["refresh", "restart", "sign_in", "sign_out"]


Command = Annotated[
    Run | OpenView | Answer | SetLogLevel | SetRoots | SetRevision | Control,
    Field(discriminator="do"),
]


@dataclass(frozen=True)
class Commands:
    connection: Connection
    views: Views
    sign_in: SignIn | None

    async def carry_out(self, command: Command, page: URL, on_progress: ProgressFnT) -> Json:
        if isinstance(command, Control):
            return await self._control(command, page)
        if isinstance(command, Answer):
            self.connection.questions.answer(command.question, command.action, command.content)
            return {}
        settings = self.connection.settings
        if isinstance(command, SetRevision):  # Also while the server refuses the present one.
            settings.set_revision(command.revision)
            self.connection.restart()
            return {}
        async with self.connection.session() as session:
            match command:
                case SetLogLevel():
                    await settings.set_log_level(session.client, command.level)
                case SetRoots():
                    await settings.set_roots(session.client, command.roots)
                case OpenView():
                    wants_openai = command.runtime == "openai"
                    opening = (command.uri, wants_openai, command.globals)
                    return await self.views.open(
                        session, page, *opening, has_own_origin=command.has_own_origin
                    )
                case Run():
                    command.meta |= settings.meta_for(session.client)
                    began = time.perf_counter()
                    with self.connection.questions.during_call():
                        reply = await _run(session, command, on_progress)
                    return reply | {"ms": (time.perf_counter() - began) * 1000}
        return {}

    async def _control(self, command: Control, page: URL) -> Json:
        if command.do == "refresh":
            self.connection.refresh()
        elif command.do == "restart":
            self.connection.restart()
        elif self.sign_in is None:
            raise Failure(Problem("This connection has no sign-in"))
        elif command.do == "sign_in":
            return {"url": await self.sign_in.start(str(page))}
        else:
            await self.sign_in.sign_out()
            self.connection.restart()
        return {}


async def _run(session: Session, run: Run, on_progress: ProgressFnT) -> Json:
    client, meta = session.client, cast(types.RequestParamsMeta, run.meta)
    match run.do:
        case "tool":
            tool = session.lists.find("tools", "name", run.name) or {"name": run.name}
            return await call_tool(client, tool, run.arguments, meta, on_progress)
        case "resource":
            return {"result": wire(await client.read_resource(run.name, meta=meta))}
        case "template":
            uri = _expanded(run.name, _as_text(run.arguments))
            return {"result": wire(await client.read_resource(uri, meta=meta))}
        case "prompt":
            prompt = await client.get_prompt(run.name, _as_text(run.arguments), meta=meta)
            return {"result": wire(prompt)}
    assert_never(run.do)


def _expanded(template: str, values: dict[str, str]) -> str:
    for expression in _NEEDED_EXPRESSION.findall(template):
        for name in UriTemplate.parse(f"{{{expression}}}").variable_names:
            if not values.get(name, "").strip():
                raise Failure(Problem(f"{name} is empty, so nothing was sent", "Give it a value."))
    return UriTemplate.parse(template).expand(values)


def _as_text(arguments: Json) -> dict[str, str]:
    for name, value in arguments.items():
        if not isinstance(value, str):
            raise Failure(Problem(f"{name} must be a string", "Put it in quotes."))
    return arguments
