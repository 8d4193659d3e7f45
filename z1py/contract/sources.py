"""What the page asks of the hub to map a stack to the app's source."""

from z1py.contract.operation import Command, Done


class ReadSource(Command[Done]):
    command = "read_source"


SourceRequest = ReadSource
