"""How the pages put the platform's values into words."""

from datetime import date, timedelta
from typing import Any, NamedTuple
from urllib.parse import urlencode

from babel import Locale
from flask import Flask, request

from newswinnow.accounts import passwords
from newswinnow.articles.scores import format_score
from newswinnow.moments import ago, format_duration, roughly
from newswinnow.pipeline.events import JobKind
from newswinnow.reviews.history import deed_of

STATUSES = {
    "scored": "Scored",
    "pending": "Waiting for a score",
    "too_short": "Too short to score",
    "unsupported_language": "Not scored: the model does not read its language",
    "partial": "Not scored: only its opening was served",
}
OUTCOMES = {
    "article": "Stored as an article",
    "partial": "Stored, but only the opening was served",
    "duplicate": "The same text as another address",
    "pending": "Waiting to be fetched",
    "older": "In the archive, past the backfill",
    "listing": "A list of headlines, not an article",
    "blocked": "Behind a consent wall, a bot check or a sign-in",
    "not_html": "Not a web page",
    "not_found": "Not found, or gone",
    "no_articles": "Offered no articles",
    "off_site": "On another outlet’s site",
    "excluded": "Left out by this source’s patterns",
    "over_limit": "A feed or sitemap past what one crawl reads",
    "robots": "Forbidden by robots.txt",
    "refused_address": "On a private network",
    "too_large": "Too large to read",
    "too_deep": "Nested too deeply to read",
    "too_many_redirects": "Redirected too often",
    "bad_certificate": "Its certificate is not valid",
    "unreachable": "Could not be reached",
    "timeout": "Took too long to answer",
    "server_error": "The site had an error",
    "rate_limited": "The site asked for fewer requests",
    "renderer_down": "The page renderer was not running",
    "crashed": "Could not be processed",
}


class MemberNames(NamedTuple):
    """What a member of the detector judges, in an editor's words, and its own name."""

    plain: str
    technical: str


MEMBERS = {
    "committee": MemberNames("Wording, for its subject", "the committee of domain models"),
    "misrobaerta": MemberNames("Tone and style", "MisRoBÆRTa"),
    "probe": MemberNames("Phrasing", "a probe of the encoder’s layers"),
    "lexical": MemberNames("Choice of words", "the lexical head"),
}


def in_editors_words(stages: dict[str, float]) -> list[tuple[str, float]]:
    return [(MEMBERS[name].plain if name in MEMBERS else name, score) for name, score in stages.items()]


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def label(name: str) -> str:
    """Return a name as words, such as `Too short` for `too_short`."""
    return name[:1].upper() + name[1:].replace("_", " ")


def language(code: str) -> str:
    """Return a language's English name, such as `Portuguese` for `pt`."""
    return Locale("en").languages.get(code, code)


def period(iso: str) -> str:
    """Return an ISO year, month or day in words. A time gives its day."""
    if len(iso) == 4:
        return iso
    day = date.fromisoformat(f"{iso}-01"[:10])
    return f"{day:%b} {day.year}" if len(iso) == 7 else f"{day.day} {day:%b} {day.year}"


def here(**changes: Any) -> str:
    """Return the address of this list's first page, with some parameters changed. None drops one."""
    values = {**request.args.to_dict(flat=False), "cursor": None, **changes}
    query = urlencode({name: value for name, value in values.items() if value not in (None, "", [""])}, True)
    return f"{request.path}?{query}".rstrip("?")


def install(app: Flask) -> None:
    app.jinja_env.globals |= {
        "here": here,
        "MIN_PASSWORD": passwords.MIN_LENGTH,
        "STATUSES": STATUSES,
        "OUTCOMES": OUTCOMES,
        "JOBS": {kind.value: (kind.work, kind.subject) for kind in JobKind},
        "MEMBERS": MEMBERS,
    }
    app.jinja_env.filters |= {
        "ago": ago,
        "counted": counted,
        "deed": deed_of,
        "duration": format_duration,
        "in_editors_words": in_editors_words,
        "label": label,
        "language": language,
        "number": "{:,.0f}".format,
        "percent": "{:.0%}".format,
        "period": period,
        "roughly": roughly,
        "seconds": lambda count: timedelta(seconds=count),
        "score": format_score,
    }
