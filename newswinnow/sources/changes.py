"""What adding or editing a source does to its row. These rules touch no database."""

from typing import Any, NamedTuple

from harvester.urls import host_of
from newswinnow.moments import now
from newswinnow.sources.spec import SourceSpec
from newswinnow.sources.state import Health
from newswinnow.storage.keys import source_key

# After a change to one of these, failed pages deserve another try.
_READING = {"url", "include", "exclude", "render", "body_selector"}


class SourceEdit(NamedTuple):
    """`values` are the columns that change, with `list_name` in place of the list's id."""

    values: dict[str, Any]
    retries_pages: bool


def new_row(spec: SourceSpec) -> dict[str, Any]:
    """Return the columns of a source that is added, with `list_name` in place of the list's id."""
    named = {"name": spec.name or host_of(spec.url), "added_at": now(), "removed": False}
    return spec.settings() | named | _address_columns(spec.url) | _fresh_start()


def edit_of(old: SourceSpec, settings: dict[str, Any]) -> SourceEdit:
    """Return what it takes to give a source some settings. Those that it has already change nothing."""
    url = settings.get("url", old.url)
    name = settings.get("name", old.name)
    if not name or name == host_of(old.url):  # a name that nobody chose follows the address
        settings = settings | {"name": host_of(url)}
    values = {name: value for name, value in settings.items() if value != getattr(old, name)}
    changed = set(values)
    if "url" in changed:
        values |= _address_columns(url)
    if changed & {"backfill", *_READING}:
        values |= _fresh_start()
    elif changed & {"interval", "paused"}:
        values["next_poll_at"] = now()
    return SourceEdit(values, retries_pages=bool(changed & _READING))


def _address_columns(url: str) -> dict[str, Any]:
    return {"key": source_key(url), "host": host_of(url)}


def _fresh_start() -> dict[str, Any]:
    return {
        "next_poll_at": now(),
        "memory": {},
        "cache_busters": [],
        "succeeded_at": None,
        "failures": 0,
        "health": Health.NEW,
        "cause": None,
    }
