"""Keys of a fixed length, since an address or a text can be longer than an index entry may be."""

from hashlib import blake2b
from urllib.parse import urlsplit

from harvester.urls import host_of, url_key


def digest(*parts: str) -> str:
    return blake2b("\n".join(parts).encode(), digest_size=16).hexdigest()


def address_key(url: str) -> str:
    """Return one key for every spelling of an article's address."""
    return digest(url_key(url))


def source_key(url: str) -> str:
    """Return one key for a source with or without `www.`, `https` or a last slash. Its parameters count."""
    parts = urlsplit(url)
    return digest(host_of(url), parts.path.rstrip("/"), parts.query)
