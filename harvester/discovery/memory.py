"""What one poll of a source leaves for the next."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

_VERSION = 2


@dataclass(slots=True)
class Known:
    """A feed, sitemap or page that has been read."""

    validators: dict[str, str] = field(default_factory=dict)  # the headers of a conditional request
    is_page: bool = False
    children: dict[str, str | None] = field(default_factory=dict)  # an index's newest sitemaps, with dates
    marks: str = ""  # checksums of a sitemap's undated entries
    undated: int = 0  # how many of them it had
    read_as_of: str | None = None  # the date that its index gave it when it was last read


@dataclass(slots=True)
class Memory:
    source: str
    polls: int = 0
    survey_due: float = 0  # Unix time
    name: str | None = None
    home: str | None = None  # where to look if the feed that the user named dies
    section: str | None = None  # set when the source is one section of its site
    article: str | None = None  # set when the source is one article
    sites: list[str] = field(default_factory=list)
    channels: list[str] = field(default_factory=list)
    known: dict[str, Known] = field(default_factory=dict)

    @classmethod
    def load(cls, saved: Mapping[str, Any] | None, source: str) -> "Memory":
        """Return the saved memory, or a blank one if it is of an unknown version or another address."""
        fields = dict(saved or {})
        if fields.get("version") == 1:
            fields["version"], fields["channels"] = 2, fields.pop("listings")
        if fields.pop("version", None) != _VERSION or fields["source"] != source:
            return cls(source)
        fields["known"] = {url: Known(**known) for url, known in fields["known"].items()}
        return cls(**fields)

    def dump(self) -> dict[str, Any]:
        return {"version": _VERSION, **asdict(self)}
