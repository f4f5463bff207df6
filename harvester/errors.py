"""The harvester's exceptions."""

from harvester.limits import MAX_DEPTH


class HarvesterError(Exception):
    """A mistake of the caller's, in one sentence fit to show to a person."""


class Closed(HarvesterError):
    """The harvester was closed before or during the call."""

    def __init__(self, message: str = "The harvester is closed.") -> None:
        super().__init__(message)


class Withdrawn(HarvesterError):
    """The caller's `RunControl` no longer wants the poll or the page."""

    def __init__(self, message: str = "The request is no longer wanted.") -> None:
        super().__init__(message)


class PageTooLarge(HarvesterError):
    """A page or a feed has more bytes or tags, or needs more time or memory, than one may."""


class PageTooDeep(HarvesterError):
    """A page or a feed nests its elements deeper than any article needs."""

    def __init__(self, message: str = f"The page nests elements more than {MAX_DEPTH:,} deep.") -> None:
        super().__init__(message)
