"""The one definition of a source's fields.

The forms, the API, the command line, imports, exports and the store all take them from `FIELDS`.
"""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import MISSING, dataclass, field, fields
from datetime import timedelta
from typing import Annotated, Any, get_args

from harvester.options import Render, Source
from newswinnow.errors import InvalidInput
from newswinnow.labels import SourceRole
from newswinnow.moments import format_duration
from newswinnow.sources import values

DEFAULT_BACKFILL = 200


@dataclass(frozen=True, slots=True)
class Setting:
    """How a field is shown and read. One that has `choices`, each with its label, needs no `read`."""

    label: str
    hint: str
    read: Callable[[Any], Any] = values.label
    choices: Mapping[str, str] = field(default_factory=dict)
    headings: tuple[str, ...] = ()  # what a table may call its column, beside its name
    separator: str = " "  # between the items of a list, in a form
    example: str | None = None


_ROLES = {role.value: role.capitalize() for role in SourceRole}
_RENDERINGS = {Render.AUTO.value: "When a page needs one", "never": "Never", "always": "Always"}
# Where a row fills in several of these, the first counts.
_ADDRESS_HEADINGS = (
    *("urls", "feed", "feed url", "rss", "rss url", "rss feed", "address", "link"),
    *("website", "website url", "homepage", "home page", "site", "domain"),
)
_NAME_HEADINGS = (
    *("outlet", "outlet name", "source name", "site name", "title", "publication", "source"),
    *("nom", "nombre", "nome", "naam"),
)
_LIST_HEADINGS = ("category", "group", "liste", "lista")


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceSpec:
    """What a person can set. `validate` makes one from what they typed."""

    url: Annotated[
        str,
        Setting(
            "Address",
            "A news site’s home page, a feed or a sitemap.",
            values.address,
            headings=_ADDRESS_HEADINGS,
            example="https://gazette.example/",
        ),
    ]
    name: Annotated[
        str | None,
        Setting("Name", "Its host, if you leave this empty.", headings=_NAME_HEADINGS),
    ] = None
    list_name: Annotated[
        str | None, Setting("Crawl list", "A new name makes a new list.", headings=_LIST_HEADINGS)
    ] = None
    tags: Annotated[
        list[str], Setting("Tags", "Parted by commas.", values.tags, headings=("tag",), separator=", ")
    ] = field(default_factory=list)
    interval: Annotated[
        timedelta | None,
        Setting(
            "Time between crawls",
            "From 5s to 4w, as in 15m or 2h. Empty follows the outlet’s pace.",
            values.interval,
            example="15m",
        ),
    ] = None
    include: Annotated[
        list[str], Setting("Take only addresses like", "Patterns such as */politics/*.", values.patterns)
    ] = field(default_factory=list)
    exclude: Annotated[
        list[str], Setting("Leave out addresses like", "Patterns such as */sport/*.", values.patterns)
    ] = field(default_factory=list)
    body_selector: Annotated[
        str | None,
        Setting(
            "CSS selector of the text",
            "Only if the text comes out wrong.",
            values.selector,
            example="main .story",
        ),
    ] = None
    render: Annotated[
        str, Setting("Use a browser", "For pages whose text a script writes.", choices=_RENDERINGS)
    ] = Render.AUTO.value
    backfill: Annotated[
        int, Setting("Older articles to take", "From its sitemaps, newest first.", values.backfill)
    ] = DEFAULT_BACKFILL
    paused: Annotated[bool, Setting("Paused", "A paused source is not crawled.", values.switch)] = False
    role: Annotated[
        str, Setting("Role", "Fact-checks are read from the pages of a fact-checker only.", choices=_ROLES)
    ] = SourceRole.ORDINARY.value

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIELDS}

    def for_harvester(self) -> Source:
        return Source(
            self.url, tuple(self.include), tuple(self.exclude), self.body_selector, Render(self.render)
        )


@dataclass(frozen=True, slots=True)
class SpecField:
    name: str
    default: Any
    type: Any
    setting: Setting

    @property
    def public_name(self) -> str:
        """Return the name that the API, the command line and a table give the field."""
        return self.name.removesuffix("_name")

    @property
    def headings(self) -> tuple[str, ...]:
        """Return what a table may call the field's column, the likeliest first."""
        names = (self.public_name.replace("_", " "), self.name.replace("_", " "))
        return (*names, *self.setting.headings, self.setting.label.lower())

    def read(self, value: Any) -> Any:
        """Return the value that was typed. An empty one is the default."""
        if self.default is not MISSING and (value is None or not str(value).strip()):
            return copy(self.default)
        try:
            choices = self.setting.choices
            return values.choice(value, choices) if choices else self.setting.read(value)
        except ValueError as error:
            raise InvalidInput(f"The {self.public_name.replace('_', ' ')} is not valid: {error}.") from None

    def text(self, value: Any) -> str:
        """Return the value as a person would type it."""
        if isinstance(value, timedelta):
            return format_duration(value)
        if isinstance(value, list):
            return self.setting.separator.join(value)
        return "" if value is None else str(value)


FIELDS = {
    each.name: SpecField(
        each.name, each.default if each.default_factory is MISSING else [], *get_args(each.type)
    )
    for each in fields(SourceSpec)
}


def as_json(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings as the API gives them."""
    return {
        FIELDS[name].public_name: format_duration(value) if isinstance(value, timedelta) else value
        for name, value in settings.items()
    }


def read_settings(typed: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values of the fields that were typed. A bad one raises `InvalidInput`, naming its field."""
    return {name: FIELDS[name].read(value) for name, value in typed.items()}


def validate(**typed: Any) -> SourceSpec:
    """Return the source that the typed values describe, or raise `InvalidInput`."""
    return SourceSpec(**read_settings({"url": ""} | typed))
