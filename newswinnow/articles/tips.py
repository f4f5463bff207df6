"""A reader's tip: an address, or pasted text."""

import re
from textwrap import shorten

from harvester.article import Article, PageKind
from harvester.errors import HarvesterError
from harvester.urls import clean_url, source_url
from newswinnow.errors import InvalidInput
from newswinnow.inputs import printable
from newswinnow.storage.keys import digest

MAX_TIP = 1_000_000  # characters
PASTED = "tip://readers/"  # stands in for the address that pasted text lacks
_ADDRESS = re.compile(
    r"[a-z][a-z0-9+.-]{0,20}://\S+|(?:[a-z0-9-]{1,63}\.)+[a-z0-9-]{2,63}(?::\d+)?(?:/\S*)?", re.IGNORECASE
)
_TITLE_WIDTH = 80


def read_tip(typed: str) -> str | Article:
    """Return the address that a tip is, or else its text as an article."""
    from harvester.extraction.body.content import within_limit
    from harvester.extraction.metadata.language import language_of

    if len(typed) > MAX_TIP:
        raise InvalidInput(f"A tip can be at most {MAX_TIP:,} characters long.")
    text = printable(typed.replace("\r\n", "\n")).strip()
    if not any(map(str.isalnum, text)):
        raise InvalidInput("Give the tip's address, or paste its text.")
    if _ADDRESS.fullmatch(address := text.strip("<>\"'")):
        try:
            return clean_url(source_url(address))
        except HarvesterError as error:
            raise InvalidInput(str(error)) from error
    body = within_limit(text)
    title = shorten(body[: 2 * _TITLE_WIDTH], _TITLE_WIDTH, placeholder="…")
    title = body[:_TITLE_WIDTH] if title == "…" else title  # a script without spaces
    kind = PageKind.ARTICLE if body == text else PageKind.PARTIAL
    return Article(PASTED + digest(body), kind, title, body=body, language=language_of(body, ""))
