"""The words that access decisions are made in. Imports nothing heavy."""

from enum import StrEnum

RESERVED_PREFIX = "/__devproxy/"
HUB_PATH = f"{RESERVED_PREFIX}ws"
AGENT_PATH = f"{RESERVED_PREFIX}agent.js"
CREDENTIAL_PATH = f"{RESERVED_PREFIX}credential"
RELAY_PATH = f"{RESERVED_PREFIX}cors"


class Tier(StrEnum):
    """What an operation may do, from least to most."""

    READ = "read"
    WRITE = "write"
    EXECUTE = "execute"

    def covers(self, needed: "Tier") -> bool:
        order = list(Tier)
        return order.index(self) >= order.index(needed)
