"""Reading a fact-check's fields as people and programs write them. A bad one raises `InvalidInput`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache
from typing import Any

from harvester.errors import HarvesterError
from harvester.urls import source_url, web_url
from newswinnow.errors import InvalidInput
from newswinnow.factchecks.duplicates import MAX_APPEARANCES
from newswinnow.factchecks.factcheck import FactCheck
from newswinnow.inputs import MAX_NAME, one_line

MAX_TEXT = 2000  # characters of a claim, a rating or a title

_BETWEEN_ADDRESSES = re.compile(r"\s+|(?<=[,;|\"'])(?=https?://)")
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_].*)?")


def read_factcheck(values: Mapping[str, Any]) -> FactCheck:
    """Return the fact-check that the values describe, by the names of its fields."""
    claim = _text(values.get("claim"), MAX_TEXT + 1)
    if not claim or len(claim) > MAX_TEXT:
        raise InvalidInput(f"A claim can have {MAX_TEXT:,} characters." if claim else "It has no claim.")
    lang = language_code(_text(values.get("lang"), MAX_NAME) or "")
    return FactCheck(
        claim=claim,
        rating=_text(values.get("rating"), MAX_TEXT),
        url=_address(_text(values.get("url"), 2 * MAX_TEXT)),
        title=_text(values.get("title"), MAX_TEXT),
        checker=_text(values.get("checker"), MAX_NAME),
        date=_day(_text(values.get("date"), MAX_NAME), lang),
        lang=lang,
        claimant=_text(values.get("claimant"), MAX_NAME),
        appearances=_appearances(values.get("appearances")),
    )


@lru_cache(maxsize=512)
def language_code(text: str) -> str | None:
    """Return `pt` for `pt-BR` or `Portuguese`, and None for what names no language."""
    tag = _LANGUAGE_TAG.fullmatch(text.lower())
    return tag[1] if tag else _codes_by_name().get(text.lower()) if text else None


def language_name(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(code, code))


@cache
def _codes_by_name() -> dict[str, str]:
    from babel import Locale

    return {name.lower(): code.partition("_")[0] for code, name in Locale("en").languages.items()}


def _text(value: Any, longest: int) -> str | None:
    if value is None or isinstance(value, list | dict):
        return None
    return one_line(str(value))[:longest] or None


def _address(text: str | None) -> str | None:
    if text is None or web_url(text):
        return text
    try:
        return source_url(text)
    except HarvesterError:
        raise InvalidInput(f"{text[:100]!r} is not a web address such as https://example.com/a.") from None


def _day(text: str | None, lang: str | None) -> str | None:
    if text is None:
        return None
    with suppress(ValueError):
        return date.fromisoformat(text[:10]).isoformat()
    from harvester.extraction import read_timestamp

    # Whoever made the list need not share the claim's language, so that cannot settle 03/04/2024.
    if (moment := read_timestamp(text, lang, by_machine=True)) is None:
        raise InvalidInput(f"{text[:40]!r} is no date, or could be either of two. Write it as 2024-03-31.")
    return moment.isoformat()[:10]


def _appearances(value: Any) -> tuple[str, ...]:
    """Return the addresses in a list, or in a cell that holds several."""
    if isinstance(value, str):
        value = [each.strip(",;|\"'[]") for each in _BETWEEN_ADDRESSES.split(value, MAX_APPEARANCES)]
    listed = value[:MAX_APPEARANCES] if isinstance(value, list | tuple) else ()
    return tuple(dict.fromkeys(filter(None, (web_url(each) for each in listed if isinstance(each, str)))))
