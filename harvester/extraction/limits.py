"""The limits on a page's size and shape."""

from harvester.errors import HarvesterError

MAX_PAGE_BYTES = 10 * 1024 * 1024
MAX_DEPTH = 1000


class PageTooLarge(HarvesterError):
    """The page has more bytes, tags or attributes than any article needs."""


class PageTooDeep(HarvesterError):
    """The page nests its elements deeper than any article needs."""

    def __init__(self, message: str = f"The page nests elements more than {MAX_DEPTH:,} deep.") -> None:
        super().__init__(message)
