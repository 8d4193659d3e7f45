"""What the page asks of the hub to map a stack to the app's source."""

from pydantic import Field

from z1py.contract.model import Model
from z1py.contract.operation import Command


class ScriptSource(Model):
    code: str
    map: str | None  # Its `sources` are relative to the project.
    file: str  # What to call the script itself, if it has no map.


class ReadSource(Command[ScriptSource]):
    """Through the hub, because held requests can fill the page's own connections."""

    command = "read_source"

    # A path on the dev server, or the URL that a bundler gave to code that it evaluated.
    address: str = Field(max_length=4000)
    # The paths of the scripts that such code may have come from, newest first.
    bundles: list[str] = Field(default=[], max_length=50)


class ProjectFile(Model):
    file: str


class NameFile(Command[ProjectFile]):
    """Makes a path that a compiler wrote into the code relative to the project."""

    command = "project_file"

    path: str = Field(max_length=4000)


SourceRequest = ReadSource | NameFile
