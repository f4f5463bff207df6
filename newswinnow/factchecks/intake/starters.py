"""The starter list of well-known fact-checkers, by language."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from tomllib import loads

from newswinnow.errors import InvalidInput
from newswinnow.factchecks.fields import language_code, language_name
from newswinnow.labels import SourceRole
from newswinnow.sources import bulk, manage
from newswinnow.sources.bulk import BulkAction
from newswinnow.sources.spec import SourceSpec
from newswinnow.storage.database import Database
from newswinnow.storage.keys import source_key

LIST_NAME = "Fact-checkers"


@dataclass(frozen=True, slots=True)
class StarterList:
    """The checkers of one language, and how many of them are sources with that role already."""

    lang: str
    language: str
    checkers: list[str]
    followed: int


def every(database: Database) -> list[StarterList]:
    followed = {
        source_key(each.url) for each in manage.every(database) if each.role == SourceRole.FACT_CHECKER
    }
    lists = (
        StarterList(
            lang, language_name(lang), list(urls), sum(source_key(url) in followed for url in urls.values())
        )
        for lang, urls in _checkers().items()
    )
    return sorted(lists, key=lambda each: each.language)


def follow(database: Database, languages: Collection[str]) -> int:
    """Add the checkers of the languages as sources, and return how many were not followed before."""
    specs = [
        SourceSpec(url=url, name=name, list_name=LIST_NAME, role=SourceRole.FACT_CHECKER)
        for language in languages
        for name, url in _checkers_in(language).items()
    ]
    added = manage.add(database, specs)
    given_role = bulk.apply(
        database, BulkAction.ROLE, [each.id for each in added], role=SourceRole.FACT_CHECKER
    )
    return sum(each.new for each in added) + given_role.done


def _checkers_in(language: str) -> dict[str, str]:
    if found := _checkers().get(language_code(language) or ""):
        return found
    raise InvalidInput(f"The starter list has no {language[:40]!r}. It has {', '.join(_checkers())}.")


@cache
def _checkers() -> dict[str, dict[str, str]]:
    return loads(files(__package__).joinpath("starters.toml").read_text("utf-8"))
