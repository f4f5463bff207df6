"""Look-ups that many stores share."""

from typing import Any

from sqlalchemy import Connection, Row, Select, Table, select

from newswinnow.errors import Conflict, NotFound
from newswinnow.inputs import is_id, name

Selection = Select[*tuple[Any, ...]]
Record = Row[*tuple[Any, ...]]


def row_by_id(connection: Connection, query: Selection, table: Table, number: int, noun: str) -> Record:
    """Return the row of `query` that has the id in `table`, or raise `NotFound`."""
    row = connection.execute(query.where(table.c.id == number)).first() if is_id(number) else None
    if row is None:
        raise NotFound(f"There is no {noun} {number}.")
    return row


def free_name(connection: Connection, table: Table, text: str, noun: str, own_id: int = 0) -> str:
    """Return the text as a name, unless another row has it in some letter case."""
    wanted = name(text)
    if wanted.lower() in map(str.lower, connection.scalars(select(table.c.name).where(table.c.id != own_id))):
        raise Conflict(f"There is a {noun} named {wanted} already.")
    return wanted
