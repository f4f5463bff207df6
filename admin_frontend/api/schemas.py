"""The shapes of requests and answers, taken from the platform's own values so that they cannot drift."""

from collections.abc import Collection
from dataclasses import fields
from typing import Annotated, Any, get_type_hints

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    create_model,
    model_validator,
)

from admin_frontend.current import user
from admin_frontend.inputs import Id, Input, Switch, Text
from newswinnow.accounts.edits import Author
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.inputs import MAX_NAME, MAX_PAGE, cursor_pattern
from newswinnow.sources.store.sources import StoredSource


def _as_integer(value: Any) -> Any:
    if isinstance(value, str | bool):
        raise ValueError("it takes a whole number")
    return value


Whole = BeforeValidator(_as_integer)  # in a JSON body 7.0 is an integer, but "7" and true are mistakes
Moment = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
Number = Annotated[Id, Whole]
Label = Annotated[Text, Field(min_length=1, max_length=MAX_NAME)]
_VISIBLE = r"[^\x00-\x20\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufffe\uffff]"
Name = Annotated[
    Label,  # the platform refuses a blank name itself, in plainer words than a pattern's
    WithJsonSchema({"type": "string", "maxLength": MAX_NAME, "pattern": rf"^[^\x00]*{_VISIBLE}[^\x00]*$"}),
]


class Paging(Input):
    limit: int = Field(50, ge=1, le=MAX_PAGE)


class Write(Input):
    """The body of a request that changes a record."""

    seen: dict[str, Any] = Field(
        default_factory=dict,
        description="Fields as you last read them. If one that you change differs by now, the answer is 409.",
    )

    def author(self) -> Author:
        return Author(user.id, self.seen)

    def wanted(self) -> dict[str, Any]:
        """Return the fields that were sent, without `seen`."""
        return self.model_dump(exclude_unset=True, exclude={"seen"})


class Removal(Input):
    force: Switch = Field("false", description="Without it, the answer is 409 while something depends on it.")

    @property
    def is_forced(self) -> bool:
        return self.force == "true"


def cursor_field(*parts: type) -> Any:
    return Field(None, pattern=f"^({cursor_pattern(*parts)})?$", description="From the page before.")


class _Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    @model_validator(mode="before")
    @classmethod
    def _as_exported(cls, value: Any) -> Any:
        return value.to_json() if isinstance(value, StoredArticle | StoredSource) else value


def changes(name: str, new: type[Input]) -> Any:
    """Return a schema with the fields of `new`, each optional and with no default."""
    optional: dict[str, Any] = {
        key: (
            field.rebuild_annotation(),
            Field(
                default_factory=lambda: None,
                alias=field.alias,
                description=field.description,
                examples=field.examples,
            ),
        )
        for key, field in new.model_fields.items()
    }
    return create_model(name, __base__=Write, **optional)


def answer(model_name: str, /, **shape: Any) -> Any:
    return create_model(model_name, __base__=_Answer, **shape)


def like(value: type, name: str | None = None, /, *, without: Collection[str] = (), **changed: Any) -> Any:
    """Return a schema with the fields of a dataclass, some of them left out or given another type."""
    hints = get_type_hints(value)
    kept = {field.name: hints[field.name] for field in fields(value) if field.name not in without}
    return answer(name or value.__name__, **kept | changed)


def many(name: str, item: Any, **more: Any) -> Any:
    return answer(name, items=list[item], **more)


def page_of(name: str, item: Any, **more: Any) -> Any:
    return many(name, item, cursor=str | None, **more)


Article = like(StoredArticle, "Article", without=["revision"], seen=Moment, removed=Moment | None)
Source = like(
    StoredSource,
    "Source",
    without=["poll_wanted", "list_id", "list_name"],
    interval=str | None,
    pace=str | None,
    list=str | None,
)
Nothing = answer("Nothing")
