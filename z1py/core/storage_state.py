"""Between Playwright's storage state and what a tab at Z1's address holds."""

import re
from dataclasses import dataclass, field

from z1py.contract.browser_state import BrowserState, Database, ObjectStore, StoredEntry, StoreIndex
from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.contract.storage_state import Cookie, OriginState, StorageState, Store
from z1py.core.stored_values import UnknownValue, revivable

_ENDS_A_COOKIE = re.compile(r"[;\x00-\x1f]")


@dataclass
class Seed:
    start: BrowserState
    set_cookies: list[str]
    notes: list[str] = field(default_factory=list)


def seed_from(state: StorageState, own: Origin, target: Origin, now: float) -> Seed:
    """The file may have been saved at Z1's address or the dev server's, and on another port."""
    local = [each for each in state.cookies if _is_loopback(f"http://{each.domain.lstrip('.')}")]
    alive = [each for each in local if not 0 <= each.expires < now]
    origin = _origin_of_the_app(state, own, target)
    seed = Seed(BrowserState(url=f"{own}/"), [_set_cookie(each) for each in alive])
    if origin:
        _add_storage(seed, origin)
    if elsewhere := sorted({each.domain for each in state.cookies if each not in local}):
        seed.notes.append(f"the cookies of {', '.join(elsewhere[:5])} were left out")
    if expired := sorted(each.name for each in local if each not in alive):
        seed.notes.append(f"these cookies have expired: {', '.join(expired[:5])}")
    if not (seed.set_cookies or seed.start.entries):
        cause = "; ".join(["the storage state holds no sign-in for localhost", *seed.notes])
        raise Z1Error(Code.INVALID_FILE, cause, "Save it again from the app on this machine.")
    return seed


def _origin_of_the_app(state: StorageState, own: Origin, target: Origin) -> OriginState | None:
    local = {Origin.of(each.origin): each for each in state.origins if _is_loopback(each.origin)}
    exact = (
        each for at, each in local.items() for ours in (own, target) if at and at.same_server(ours)
    )
    if found := next(exact, None):
        return found
    if len({repr((each.local_storage, each.databases)) for each in local.values()}) > 1:
        cause = f"the storage state has {', '.join(map(str, local))}, and none of them is {target}"
        raise Z1Error(Code.INVALID_FILE, cause, "Keep only the app's origin in it.")
    return next(iter(local.values()), None)


def _add_storage(seed: Seed, origin: OriginState) -> None:
    start = seed.start
    start.entries = [
        StoredEntry(area="local", key=e.name, value=e.value) for e in origin.local_storage
    ]
    for database in origin.databases:
        stores = [_store(each) for each in database.stores]
        start.databases.append(
            Database(name=database.name, version=database.version, stores=stores)
        )
        for store in database.stores:
            place = {"area": "indexed", "database": database.name, "store": store.name}
            for record in store.records:
                try:
                    texts = {part: revivable(record, part) for part in ("key", "value")}
                except UnknownValue:
                    note = f"records of {database.name} that Z1 cannot read were left out"
                    seed.notes += [note] * (note not in seed.notes)
                else:
                    start.entries.append(StoredEntry.model_validate(place | texts))


def _store(store: Store) -> ObjectStore:
    indexes = [
        StoreIndex(
            name=each.name,
            key_path=each.key_path_array or each.key_path or "",
            unique=each.unique,
            multi_entry=each.multi_entry,
        )
        for each in store.indexes
    ]
    key_path = store.key_path_array or store.key_path
    return ObjectStore(
        name=store.name, key_path=key_path, counts_keys=store.auto_increment, indexes=indexes
    )


def _set_cookie(cookie: Cookie) -> str:
    if _ENDS_A_COOKIE.search(cookie.name + cookie.value + cookie.path):
        raise Z1Error(Code.INVALID_FILE, f"the cookie {cookie.name[:40]!r} is not a valid one")
    needs_secure = cookie.name.startswith(("__Secure-", "__Host-"))
    flags = ["HttpOnly"] * cookie.http_only + ["Secure"] * needs_secure
    return "; ".join([f"{cookie.name}={cookie.value}", f"Path={cookie.path}", *flags])


def _is_loopback(url: str) -> bool:
    origin = Origin.of(url)
    return origin is not None and origin.is_loopback
