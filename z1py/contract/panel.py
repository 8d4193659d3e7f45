"""What the panel asks of the hub."""

from z1py.contract.operation import Command, Done


class WatchFeed(Command[Done]):
    command = "watch_feed"


PanelRequest = WatchFeed
