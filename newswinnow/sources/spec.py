"""The one validator of sources, for forms, the API, the command line and imports."""

import re
from datetime import timedelta
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)

from harvester.errors import HarvesterError
from harvester.options import Render
from harvester.urls import MAX_URL_LENGTH, source_url
from newswinnow.errors import InvalidInput
from newswinnow.moments import parse_duration

DEFAULT_BACKFILL = 200
MAX_BACKFILL = 10_000
_SHORTEST, _LONGEST = timedelta(seconds=5), timedelta(weeks=4)
_NAMED_INTERVALS = {"hourly": "1h", "daily": "1d", "weekly": "1w"}


def _interval(value: Any) -> timedelta | None:
    """A number alone counts minutes."""
    text = "" if value is None else str(value).strip().lower()
    if text in ("", "auto"):
        return None
    text = re.sub(r",(?=\d\d?\b|\d\d?[a-z])", ".", _NAMED_INTERVALS.get(text, text))
    interval = value if isinstance(value, timedelta) else parse_duration(text) or parse_duration(f"{text}m")
    if interval is None or not _SHORTEST <= interval <= _LONGEST:
        raise ValueError(f"{text[:40]!r} is not a duration from 5s to 4w, such as 15m or 2h")
    return interval


def _whole(value: Any) -> Any:
    if isinstance(value, str) and re.search(r"[.,]\d{3}", value):
        raise ValueError(f"write {value[:40]!r} with digits only")
    return value


def _selector(selector: str | None) -> str | None:
    from harvester.extraction import check_selector

    if selector:
        check_selector(selector)
    return selector or None


def _one_line(value: Any) -> Any:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", value).split()) if isinstance(value, str) else value


def _split(pattern: str) -> BeforeValidator:
    def split(value: Any) -> Any:
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = "; ".join(value)
        if isinstance(value, str):
            return list(dict.fromkeys(filter(None, map(str.strip, re.split(pattern, value)))))
        return value

    return BeforeValidator(split)


Label = Annotated[str, StringConstraints(max_length=200), BeforeValidator(_one_line)]
Patterns = Annotated[list[Label], Field(max_length=50), _split(r";?\s+")]


class SourceSpec(BaseModel):
    """What a person can set. Lists may be given as text: tags parted by commas, patterns by white space."""

    model_config = ConfigDict(extra="forbid")

    url: Annotated[str, StringConstraints(max_length=2 * MAX_URL_LENGTH), AfterValidator(source_url)]
    name: Label | None = None  # the host, if not given
    list_name: Label | None = None
    tags: Annotated[list[Label], Field(max_length=50), _split(r"[,;|]")] = []
    interval: Annotated[timedelta | None, BeforeValidator(_interval)] = None  # None adapts
    include: Patterns = []
    exclude: Patterns = []
    body_selector: Annotated[Label | None, AfterValidator(_selector)] = None
    render: Annotated[Render, BeforeValidator(lambda text: str(text).strip().lower())] = Render.AUTO
    backfill: Annotated[int, BeforeValidator(_whole)] = Field(DEFAULT_BACKFILL, ge=0, le=MAX_BACKFILL)
    paused: bool = False


def validate(**values: Any) -> SourceSpec:
    """Raises `InvalidInput`, naming the field."""
    try:
        return SourceSpec(**values)
    except HarvesterError as error:
        raise InvalidInput(str(error)) from None
    except ValidationError as error:
        fault = error.errors()[0]
        field = str(fault["loc"][0]).removesuffix("_name").replace("_", " ")
        raise InvalidInput(
            f"The {field} is not valid: {fault['msg'].removeprefix('Value error, ')}."
        ) from None
