"""Taking, keeping and comparing screenshots."""

from z1py.contract.model import Model


class Area(Model):
    """A part of the document, in CSS pixels."""

    x: int
    y: int
    width: int
    height: int
    in_view: bool
