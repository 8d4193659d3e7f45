"""A sweep of only what a change reaches."""

from z1py.contract.model import Model
from z1py.contract.operation import Command


class ChangesSwept(Model):
    files: list[str]
    pages: list[str]  # Those that were swept. The results of the others are carried over.
    whole_because: str | None = None  # Why all were.
    # Since the sweep that it has gone on from, if there is one.
    new: list[str] | None = None  # The ids of problems.
    fixed: list[str] = []  # Their titles.


class FilesRun(Model):
    files: list[list[str | None] | None]  # For each script and offset. None if it is unreadable.


class Functions(Model):
    url: str
    offsets: list[int]


class NameFilesOf(Command[FilesRun]):
    """The source files that these functions are written in. A library's have none."""

    command = "name_files_of"
    part = "sweep"
    answer_holds_page_text = False

    scripts: list[Functions]
