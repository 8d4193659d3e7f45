"""What a page may ask for. Nothing here takes a program to run or an address to reach."""

import time
from dataclasses import dataclass
from typing import Annotated, Literal, assert_never

from mcp.shared.dispatcher import ProgressFnT
from mcp.shared.uri_template import UriTemplate
from pydantic import Field
from yarl import URL

from z1py.contract.model import Model
from z1py.workbench.board import Json
from z1py.workbench.connection import Connection, Session
from z1py.workbench.lists import wire
from z1py.workbench.problems import Failure, Problem
from z1py.workbench.sign_in import SignIn
from z1py.workbench.tool_calls import call_tool
from z1py.workbench.views import Views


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


class Control(Model):
    do: Literal["refresh", "restart", "sign_in", "sign_out"]


Command = Annotated[Run | OpenView | Control, Field(discriminator="do")]


@dataclass(frozen=True)
class Commands:
    connection: Connection
    views: Views
    sign_in: SignIn | None

    async def carry_out(self, command: Command, page: URL, on_progress: ProgressFnT) -> Json:
        if isinstance(command, Control):
            return await self._control(command, page)
        async with self.connection.session() as session:
            if isinstance(command, OpenView):
                wants_openai = command.runtime == "openai"
                return await self.views.open(
                    session, page, command.uri, wants_openai, command.globals
                )
            began = time.perf_counter()
            reply = await _run(session, command, on_progress)
            return reply | {"ms": (time.perf_counter() - began) * 1000}

    async def _control(self, command: Control, page: URL) -> Json:
        if command.do == "refresh":
            self.connection.refresh()
        elif command.do == "restart":
            self.connection.restart()
        elif self.sign_in is None:
            raise Failure(Problem("A server on stdio has no sign-in"))
        elif command.do == "sign_in":
            return {"url": await self.sign_in.start(str(page))}
        else:
            await self.sign_in.sign_out()
            self.connection.restart()
        return {}


async def _run(session: Session, run: Run, on_progress: ProgressFnT) -> Json:
    client = session.client
    match run.do:
        case "tool":
            tool = session.lists.find("tools", "name", run.name) or {"name": run.name}
            return await call_tool(client, tool, run.arguments, run.meta, on_progress)
        case "resource":
            return {"result": wire(await client.read_resource(run.name))}
        case "template":
            uri = UriTemplate.parse(run.name).expand(_as_text(run.arguments))
            return {"result": wire(await client.read_resource(uri))}
        case "prompt":
            return {"result": wire(await client.get_prompt(run.name, _as_text(run.arguments)))}
    assert_never(run.do)


def _as_text(arguments: Json) -> dict[str, str]:
    for name, value in arguments.items():
        if not isinstance(value, str):
            raise Failure(Problem(f"{name} must be a string", "Put it in quotes."))
    return arguments
