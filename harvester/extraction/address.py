"""The article's own address, and its lead image's."""

from urllib.parse import urljoin, urlsplit

from harvester.extraction.declared import Declared, listed, tidy
from harvester.urls import clean_url, same_site


def own_address(url: str, declared: Declared) -> str:
    """The canonical address where it can be trusted, else the one that served the page."""
    canonical = _resolve(url, declared.canonical)
    if canonical and (not url or (same_site(url, canonical) and not _is_above(canonical, url))):
        return clean_url(canonical)
    return clean_url(url)


def _is_above(canonical, url):
    a, b = urlsplit(canonical), urlsplit(url)
    return not a.path.strip("/") or b.path.rstrip("/").removesuffix("/amp").startswith(a.path.rstrip("/") + "/")


def lead_image(url: str, declared: Declared) -> str | None:
    images = [image.get("url") if isinstance(image, dict) else image for image in listed(declared.linked("image"))[:1]]
    return _resolve(url, declared.first("og:image", "twitter:image") or tidy(next(iter(images), None)))


def _resolve(base: str, reference: str) -> str | None:
    try:
        parts = urlsplit(address := urljoin(base, reference))
    except ValueError:
        return None
    return address if reference and parts.scheme in ("http", "https") and parts.hostname else None
