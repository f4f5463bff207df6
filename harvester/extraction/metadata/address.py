"""The article's own address, and its lead image's."""

import re
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from harvester.extraction.markup.text import tidy
from harvester.extraction.metadata.declared import Declared, listed
from harvester.urls import clean_url, same_site, url_key, web_url

PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp)\b", re.I)
_SLUG_HYPHENS = 2
_HOME = re.compile(r"(?:/[a-z]{2}(?:[-_][a-zA-Z]{2})?)?(?:/home(?:page)?)?\?")
_NUMBER = re.compile(r"\d{3}[^/]*$")
_ARCHIVE = re.compile(r"\D(?:19|20)\d\d(?:[/-]\d\d?){0,2}$")


def own_address(url: str, declared: Declared) -> str:
    """Return the canonical address where it can be trusted, else the one that served the page."""
    if declared.canonical == url:
        return clean_url(url)
    canonical = declared.canonical and web_url(declared.canonical, url)
    return clean_url(canonical if canonical and _is_trusted(canonical, url) else url)


def lead_image(url: str, declared: Declared) -> str | None:
    image = next(iter(listed(declared.linked("image"))), None)
    link = declared.first("og:image", "twitter:image") or tidy(
        image.get("url") if isinstance(image, dict) else image
    )
    return web_url(link, url or declared.canonical) if link else None


def is_home(url: str) -> bool:
    """Return whether the address is that of a site's front page, in any of its languages."""
    return bool(web_url(url) and _HOME.fullmatch("?".join(_place(url))))


def names_an_article(url: str) -> bool:
    """Return whether the address has a slug, a number or a query, as an article's does."""
    if not web_url(url):
        return False
    path, query = _place(url)
    return bool(query) or _ends_in_slug(path)


def _is_trusted(canonical: str, url: str) -> bool:
    if is_home(canonical):
        return False
    if not web_url(url):
        return not url
    if not same_site(url, canonical):
        return False
    (path, query), (served_path, served_query) = _place(canonical), _place(url)
    if path == served_path:
        # `view.php?id=7` is not `view.php`, but `/ferry-strike-ends?page=all` is `/ferry-strike-ends`.
        return bool(query) or not served_query or _ends_in_slug(path)
    if served_path.startswith(path + "/"):
        is_view = not _ends_in_slug(served_path) and _ends_in_slug(path)  # such as `/2` or `/print`
        return is_view or bool(query) or _has_number(path)
    # A template that names one section on every page would make all its articles one.
    return bool(query) or _ends_in_slug(path) or PurePosixPath(path).stem == PurePosixPath(served_path).stem


def _ends_in_slug(path: str) -> bool:
    """Return whether a path ends in a slug or a number, as a section's seldom does."""
    last = path.rpartition("/")[2]
    return last.count("-") + last.count("_") >= _SLUG_HYPHENS or _has_number(path)


def _has_number(path: str) -> bool:
    return bool(_NUMBER.search(path)) and not _ARCHIVE.search(path)


def _place(url: str) -> tuple[str, str]:
    """Return the path and query that remain of all spellings of an address, AMP's among them."""
    parts = urlsplit(f"//{url_key(url)}")
    return parts.path, parts.query
