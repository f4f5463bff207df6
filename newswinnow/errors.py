"""The platform's exceptions. Each message is one sentence fit to show to a person."""

from importlib.util import find_spec
from typing import Any


class NewswinnowError(Exception):
    """Something that a user or an operator can put right."""


class InvalidInput(NewswinnowError):
    """A setting, value or file that cannot be used as it is."""


class Conflict(InvalidInput):
    """A request that is sound in itself, and that the records as they stand rule out."""


class StaleWrite(Conflict):
    """A write that was based on values which have changed since. `current` has them as they are now."""

    def __init__(self, who_did_what: str, current: dict[str, Any]) -> None:
        super().__init__(who_did_what)
        self.current = current


class InUse(Conflict):
    """A removal that something else depends on. It goes ahead when it is sent again with `force`."""


class NotFound(NewswinnowError):
    """No such source, article or other record."""


class Unavailable(NewswinnowError):
    """The database, the search server, the broker or the model is out of reach, so the work has to wait."""


class QueryError(InvalidInput):
    """A query that does not parse. `position` is the offset of the fault in its text."""

    def __init__(self, problem: str, position: int) -> None:
        super().__init__(f"{problem} (at character {position + 1} of the query).")
        self.problem, self.position = problem, position


def require_extra(extra: str, module: str, feature: str) -> None:
    if not find_spec(module):
        raise InvalidInput(
            f"{feature} needs the {extra} extra: run pip install '.[{extra}]' in the checkout."
        )
