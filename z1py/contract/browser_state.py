"""A tab's storage and cookies, as a sweep copies them. None of it is redacted, stored or shown."""

from typing import Literal

from z1py.contract.model import Model
from z1py.contract.operation import Command, Done

KeyPath = str | list[str]
NOTHING_STORED: dict[str, object] = {"cookies": "", "entries": [], "databases": []}


class StoredEntry(Model):
    area: Literal["local", "session", "indexed"]
    database: str | None = None
    store: str | None = None
    key: str
    value: str

    @property
    def place(self) -> tuple[str | None, ...]:
        return self.area, self.database, self.store, self.key


class StoreIndex(Model):
    name: str
    key_path: KeyPath
    unique: bool
    multi_entry: bool


class ObjectStore(Model):
    name: str
    key_path: KeyPath | None
    counts_keys: bool
    indexes: list[StoreIndex]


class Database(Model):
    name: str
    version: int
    stores: list[ObjectStore]


class BrowserState(Model):
    url: str
    cookies: str = ""  # Those that scripts can read.
    entries: list[StoredEntry] = []
    databases: list[Database] = []
    incomplete: list[str] = []  # Databases that are too large, or that hold what cannot be read.
    width: int = 0
    height: int = 0
    is_dark: bool = False
    locale: str = ""


class CopyState(Command[BrowserState]):
    command = "copy_state"
    part = "browser-state"
    answer_holds_page_text = False
    answer_is_verbatim = True  # Apps store compressed data as texts that are not Unicode.


class WriteStored(Command[Done]):
    command = "write_stored"
    part = "browser-state"

    entries: list[StoredEntry]
    cookies: dict[str, str]  # An empty value deletes one.


class PresentCookies(Command[Done]):
    """Sends a request that Z1 answers itself, so that the browser attaches the path's cookies."""

    command = "present_cookies"
    part = "browser-state"

    path: str
    ticket: str
