"""Z1: a local proxy that lets a coding agent test a running web app."""

from typing import TYPE_CHECKING

__all__ = ["Z1", "Z1Error"]

if TYPE_CHECKING:
    from z1py.clients.python_client import Z1
    from z1py.contract.errors import Z1Error
else:

    def __getattr__(name: str) -> type:
        """On first use, because every command and the pytest plugin import this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from z1py.clients import python_client

        return getattr(python_client, name)
