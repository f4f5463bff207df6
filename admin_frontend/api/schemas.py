"""The shapes of answers, taken from the platform's own values so that the two cannot drift apart."""

from collections.abc import Collection
from dataclasses import fields
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from admin_frontend.inputs import Id, Input
from newswinnow.desk.given import MAX_NAME, MAX_PAGE
from newswinnow.storage.articles import StoredArticle
from newswinnow.storage.sources import StoredSource

Moment = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
Number = Annotated[Id, Field(strict=True)]  # an id in a JSON body, where "7" and true are mistakes
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]


class Paging(Input):
    limit: int = Field(50, ge=1, le=MAX_PAGE)
    cursor: str | None = Field(None, max_length=100, description="From the page before.")


class _Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    @model_validator(mode="before")
    @classmethod
    def _as_exported(cls, value: Any) -> Any:
        return value.to_json() if isinstance(value, StoredArticle | StoredSource) else value


def answer(model_name: str, /, **shape: Any) -> Any:
    return create_model(model_name, __base__=_Answer, **shape)


def like(value: type, name: str | None = None, /, *, without: Collection[str] = (), **changed: Any) -> Any:
    """The fields of a dataclass, some of them left out or given another type."""
    hints = get_type_hints(value)
    kept = {field.name: hints[field.name] for field in fields(value) if field.name not in without}
    return answer(name or value.__name__, **kept | changed)


def many(name: str, item: Any, **more: Any) -> Any:
    return answer(name, items=list[item], **more)


def page_of(name: str, item: Any, **more: Any) -> Any:
    return many(name, item, cursor=str | None, **more)


Article = like(StoredArticle, "Article", without=["revision"], seen=Moment)
Source = like(
    StoredSource,
    "Source",
    without=["poll_wanted", "list_id", "list_name"],
    interval=str | None,
    pace=str | None,
    list=str | None,
)
Nothing = answer("Nothing")
