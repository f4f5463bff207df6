"""A look at a source before it is added. A harvest worker takes it, since the web process does not crawl."""

from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from harvester.article import Article, PageKind
from harvester.options import Source
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.settings import explain
from newswinnow.sources.spec import SourceSpec
from newswinnow.sources.store import previews
from newswinnow.storage.database import Database

if TYPE_CHECKING:
    from harvester import Harvester

PATIENCE = timedelta(minutes=4)
_PAGES_TRIED = 3


@dataclass(frozen=True, slots=True)
class Preview:
    """`article` is one of the `links`, read. `listings` is the API's name for where they were found."""

    id: int
    url: str
    done: bool
    name: str | None = None
    listings: list[str] = field(default_factory=list)
    links: int = 0
    article: Article | None = None
    problem: str | None = None


def request(database: Database, spec: SourceSpec) -> Preview:
    with database.write() as connection:
        preview_id = previews.add(connection, spec.settings() | {"interval": None})
        announce(connection, Event.PREVIEW_ASKED, [preview_id])
    return Preview(preview_id, spec.url, done=False)


def get(database: Database, preview_id: int) -> Preview:
    with database.read() as connection:
        asked_at, source, findings = previews.require(connection, preview_id)
    if findings is None:
        late = now() - asked_at > PATIENCE
        problem = "No harvest worker has answered; the dashboard shows whether one runs." if late else None
        return Preview(preview_id, source["url"], done=late, problem=problem)
    article = (read := findings.get("article")) and Article(
        **read | {"kind": PageKind(read["kind"]), "authors": tuple(read["authors"])}
    )
    return replace(Preview(preview_id, source["url"], done=True, **findings), article=article)


def carry_out(database: Database, harvester: "Harvester", preview_id: int) -> None:
    with database.read() as connection:
        asked = previews.source_asked_since(connection, preview_id, now() - PATIENCE)
    if asked:
        findings = _look_at(harvester, SourceSpec(**asked).for_harvester())
        with database.write() as connection:
            previews.save_findings(connection, preview_id, findings)


def _look_at(harvester: "Harvester", source: Source) -> dict[str, Any]:
    found = harvester.discover(source)
    links = [link for link in found.links if not link.ruled_out]
    findings = {"name": found.name, "listings": found.channels, "links": len(links)}
    problem = explain(found.problem) if found.problem else "It lists no article that this source would take."
    for link in sorted(links, key=lambda link: link.archive)[:_PAGES_TRIED]:
        page = harvester.fetch(link, source)
        if page.article:
            return findings | {"article": asdict(page.article)}
        problem = f"The pages tried gave no article: {explain(page.problem) if page.problem else link.url}"
    return findings | {"problem": problem}
