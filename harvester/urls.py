"""Web addresses: which are the same article, the same outlet, the same host."""

import re
from functools import cache, lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit, urlunsplit

from harvester.errors import HarvesterError

if TYPE_CHECKING:
    from tldextract import TLDExtract

MAX_URL_LENGTH = 2048

# A vague name such as `ref` counts only with a channel as its value: `?ref=harbour` may name the article.
_TRACKING = re.compile(
    r"(?:(?:utm|(?:at|ns|pk)(?!_id\b)|mtm|mc|hsa|itm|oly|wt)[_.][\w.]+"
    r"|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|igshid|srsltid"
    r"|_ga|_gl|_hsenc|_hsmi|cmpid|ocid|icid|ncid|smid|smtyp|xtor|ito|emc|maca|ref_src|traffic_source"
    r"|mkt_tok|guccounter|guce_\w+|phpsessid|jsessionid)(?:=.*)?"
    r"|(?:ref|referr?er|source|src|from|via|partner|campaign|cmp|share|feed|mod)="
    r"(?:(?:[\w.-]*[_.-])?rss.*|(?:(?:share_)?btn_|share_)\w+|(?:feed|atom|twitter|tw|facebook|fb|linkedin"
    r"|whatsapp|telegram|reddit|flipboard|google|gnews|social|newsletter|e?mail|push|app|amp|hp|homepage"
    r"|frontpage|nav|sidebar|related)(?:s|ly|burner|\d+|\.\w+|[_-][a-z\d]+)?)",
    re.IGNORECASE,
)
_AMP_PARAMETER = re.compile(r"_?amp(?:=.*)?|(?:output|outputtype|format|view)=amp", re.IGNORECASE)
_AMP_PATH = re.compile(r"^/amp(?=/.)|(?<=.)/amp(?:\.html)?/?$|\.amp(?=(?:\.html?)?$)")
_INDEX_FILE = re.compile(r"/index\.(?:html?|php)$")
_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_EDITION = re.compile(r"^(?:(?:www\d?|m|mobile|amp)\.)+(?=[^.]+\.)")
_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?|[0-9a-f.]*:[0-9a-f:.]+")
# urlsplit overlooks whatever stands beside a pair of brackets.
_AUTHORITY = re.compile(r"(?:\[[^\[\]@]+\]|[^\[\]@:]+)(?::[0-9]*)?")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def clean_url(url: str) -> str:
    """Return the address without its fragment and tracking parameters. It still fetches the same page."""
    address, _, query = url.strip().partition("#")[0].partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.fullmatch(pair))
    return (_SESSION.sub("", address) + (f"?{kept}" if kept else "")).rstrip()


@lru_cache(maxsize=1024)  # each step of a request asks again
def url_key(url: str) -> str:
    """Return one string for all spellings of one article's address. It is for comparing, not for fetching."""
    parts = urlsplit(clean_url(url))
    path = _INDEX_FILE.sub("", _AMP_PATH.sub("", _requote(parts.path))).rstrip("/")
    pairs = {_requote(pair) for pair in parts.query.split("&") if pair and not _AMP_PARAMETER.fullmatch(pair)}
    return _EDITION.sub("", host_of(url)) + path + (f"?{'&'.join(sorted(pairs))}" if pairs else "")


@lru_cache(maxsize=1024)
def host_of(url: str) -> str:
    """Return the host without `www.`, with its port if that is unusual. Requests take turns by it."""
    parts = urlsplit(url)
    host = _ascii(parts.hostname or "").removeprefix("www.")
    if ":" in host:
        host = f"[{host}]"
    return host if parts.port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f"{host}:{parts.port}"


def site_of(url: str) -> str:
    """Return the registered domain: `example.co.uk` for `https://news.example.co.uk/a`."""
    return _registered(urlsplit(url).hostname or "")


def same_site(a: str, b: str) -> bool:
    """Return whether two addresses share a registered domain. Each blog of a blog host is its own site."""
    one, other = (_ascii(urlsplit(url).hostname or "").removeprefix("www.") for url in (a, b))
    # The suffix list is slow to load, and most pairs need none.
    return one == other or (one.split(".")[-2:] == other.split(".")[-2:] and site_of(a) == site_of(b))


def is_under(url: str, section: str) -> bool:
    return url_key(url).startswith(url_key(section).removesuffix(".html") + "/")


def web_url(link: str, base: str = "") -> str | None:
    """Return the link made absolute, or None unless it is a valid http(s) address without credentials."""
    if len(link := link.strip()) > MAX_URL_LENGTH:
        return None
    try:
        url = urljoin(base, link)
        parts = urlsplit(url)
        well_formed = parts.port != 0 and _HOST_NAME.fullmatch(_ascii(parts.hostname or ""))
    except ValueError:
        return None
    fit = len(url) <= MAX_URL_LENGTH and url.isprintable() and _AUTHORITY.fullmatch(parts.netloc)
    return url if well_formed and fit and parts.scheme in _DEFAULT_PORTS else None


def address_in_feed(feed_url: str, identity: str) -> str:
    """Return an address for an item that has no page. It opens the feed, and differs for each item."""
    feed, digest = clean_url(feed_url), blake2b(identity.encode(), digest_size=8).hexdigest()
    return f"{feed}{'&' if '?' in feed else '?'}item={digest}"


def source_url(text: str) -> str:
    """Return the http(s) address that a person means by `text`, which may be a bare domain."""
    typed = re.sub(r"(?i)^feed:(?://)?|^//", "", text.strip().strip("<>\"'"))
    if re.match(r"(?:\w+://)?[^/?#]*@", typed):
        raise HarvesterError("A source's address cannot hold a user name or a password.")
    bare = not re.match(r"(?i)[a-z][a-z0-9+-]*:(?!\d+(?:/|$))", typed)
    url = web_url(f"https://{typed}" if bare else typed)
    parts = urlsplit(url or "")
    host = parts.hostname or ""
    if not host or (bare and not parts.port and host != "localhost" and not re.search(r"\.|:", host)):
        raise HarvesterError(f"{text.strip()[:100]!r} is not a web address such as https://example.com.")
    # A machine named by number or by port seldom has a certificate.
    plain = bare and (parts.port not in (None, 443) or host == "localhost" or host[-1].isdigit())
    return urlunsplit(
        ("http" if plain else parts.scheme, parts.netloc.lower(), parts.path or "/", parts.query, "")
    )


def _ascii(host: str) -> str:
    if not host.isascii():
        from yarl import URL  # Python's own codec takes straße.de for strasse.de

        host = URL.build(host=host).raw_host or ""
    return host.rstrip(".")


def _requote(text: str) -> str:
    return quote(unquote_to_bytes(text), safe="/=:@,;+")


@lru_cache(maxsize=4096)
def _registered(host: str) -> str:
    host = _ascii(host)
    if "." not in host or host[-1].isdigit():
        return host
    # A suffix that the list lacks counts as one label, by the list's own default rule.
    return _suffix_list()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


@cache
def _suffix_list() -> "TLDExtract":
    """Return the public suffix list that ships with tldextract, which is slow to import."""
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
