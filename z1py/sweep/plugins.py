"""Finds the protocols, experiments and checks, so that adding one is adding a file."""

import pkgutil
from importlib import import_module
from typing import Any


def declared_in(package: str, name: str) -> list[Any]:
    """What each of the package's modules calls `name`, in the order of their ranks."""
    modules = pkgutil.iter_modules(import_module(package).__path__)
    declared = (getattr(import_module(f"{package}.{module.name}"), name) for module in modules)
    return sorted(declared, key=lambda each: each.rank)
