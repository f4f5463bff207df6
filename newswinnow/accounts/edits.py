"""How two people edit one record: a write says what its author saw, and overwrites nothing newer."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_jsonable_python

from newswinnow.accounts.store import last_edits
from newswinnow.accounts.store.last_edits import LastEdit
from newswinnow.errors import StaleWrite
from newswinnow.moments import ago
from newswinnow.storage.database import Connection

Values = Mapping[str, Any]
_CLASHES_TOLD = 5


@dataclass(frozen=True, slots=True)
class Author:
    """Who writes, and the values that they had before them. A field that is not in `seen` is not checked."""

    user_id: int | None = None
    seen: Values = field(default_factory=dict)


OPERATOR = Author()  # the command line, which has no user and shows no form


def changed_since(seen: Values, current: Values) -> dict[str, Any]:
    """Return the current values of the fields that are no longer as they were seen."""
    return {name: value for name, value in current.items() if name in seen and not _same(value, seen[name])}


def edited(seen: Values, wanted: Values) -> dict[str, Any]:
    """Return the wanted values, without those that the author left as they were shown."""
    return {name: value for name, value in wanted.items() if name not in seen or not _same(value, seen[name])}


def accept(
    connection: Connection,
    record: str,
    current: Values,
    wanted: Values,
    author: Author,
    shown: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Return the values to write, or raise `StaleWrite` if someone has set one of those fields meanwhile.

    `record` is a kind and an id, as in `source 7`. The caller locks its row, reads `current`, and writes in
    this transaction. `shown` has the words for the current values that mean nothing to a reader, such as ids.
    """
    changes = edited(current, edited(author.seen, wanted))
    visible = {name: value for name, value in changes.items() if name in current}  # never a secret
    require_unchanged(connection, record, {name: current[name] for name in visible}, author, shown)
    last_edits.note(connection, record, to_jsonable_python(visible), author.user_id)
    return changes


def require_unchanged(
    connection: Connection,
    record: str,
    current: Values,
    author: Author,
    shown: Mapping[str, str] | None = None,
) -> None:
    """Raise `StaleWrite`, saying who did what, if any of the `current` values is not as the author saw it."""
    if clashes := changed_since(author.seen, current):
        last = last_edits.by_field(connection, record)
        told = [_who_set(name, value, last.get(name), shown or {}) for name, value in clashes.items()]
        raise StaleWrite(" ".join(told), to_jsonable_python(clashes))


def require_each_unchanged(
    connection: Connection, kind: str, records: Iterable[tuple[int, str, Values]], author: Author
) -> None:
    """Raise one `StaleWrite` for all the records that are not as the author's `seen` has them, by their ids.

    Each record is given as its id, its name and its current values.
    """
    told, newer = [], {}
    for record_id, name, current in records:
        if isinstance(seen := author.seen.get(str(record_id)), dict):
            try:
                require_unchanged(connection, f"{kind} {record_id}", current, Author(seen=seen))
            except StaleWrite as clash:
                told.append(f"{name}: {clash}")
                newer[str(record_id)] = seen | clash.current
    if told:
        more = f" And {len(told) - _CLASHES_TOLD} more." * (len(told) > _CLASHES_TOLD)
        raise StaleWrite(" ".join(told[:_CLASHES_TOLD]) + more, newer)


def _same(one: Any, other: Any) -> bool:
    return bool(to_jsonable_python(one) == to_jsonable_python(other))


def _who_set(name: str, value: Any, last: LastEdit | None, shown: Mapping[str, str]) -> str:
    label = re.sub(r"_id(?=s?$)|_version$", "", name).replace("_", " ")
    change = f"the {label} field to {shown.get(name) or _worded(value)}"
    if last and _same(last.value, value):
        return f"{last.editor} changed {change} {ago(last.at)}."
    return f"Someone has changed {change}."


def _worded(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else value
    return "nothing" if text in (None, "") else f"“{text}”"
