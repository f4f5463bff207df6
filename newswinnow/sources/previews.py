"""A look at a source before it is added. A harvest worker takes it, since the web process does not crawl."""

from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, delete, insert, select, update

from harvester.article import Article, PageKind
from harvester.options import Render, Source
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.settings import explain
from newswinnow.sources.spec import SourceSpec
from newswinnow.storage.database import Database
from newswinnow.storage.records import row_by_id
from newswinnow.storage.tables import previews

if TYPE_CHECKING:
    from harvester import Harvester

PATIENCE = timedelta(minutes=4)
_KEPT = timedelta(hours=1)
_PAGES_TRIED = 3


@dataclass(frozen=True, slots=True)
class Preview:
    """`listings` are the feeds, sitemaps and pages that gave the `links`; `article` is one of those, read."""

    id: int
    url: str
    done: bool
    name: str | None = None
    listings: list[str] = field(default_factory=list)
    links: int = 0
    article: Article | None = None
    problem: str | None = None


def request(database: Database, spec: SourceSpec) -> Preview:
    source = spec.model_dump(mode="json", include={"url", "include", "exclude", "body_selector", "render"})
    with database.write() as connection:
        added = insert(previews).values(asked_at=now(), source=source).returning(previews.c.id)
        preview_id = connection.execute(added).scalar_one()
        announce(connection, Event.PREVIEW_ASKED, [preview_id])
    return Preview(preview_id, spec.url, done=False)


def get(database: Database, preview_id: int) -> Preview:
    with database.read() as connection:
        row = row_by_id(connection, select(previews), previews, preview_id, "preview")
    if row.findings is None:
        late = now() - row.asked_at > PATIENCE
        problem = "No harvest worker has answered; the dashboard shows whether one runs." if late else None
        return Preview(row.id, row.source["url"], done=late, problem=problem)
    article = (read := row.findings.get("article")) and Article(
        **read | {"kind": PageKind(read["kind"]), "authors": tuple(read["authors"])}
    )
    return Preview(row.id, row.source["url"], done=True, **row.findings | {"article": article})


def carry_out(database: Database, harvester: "Harvester", preview_id: int) -> None:
    this = previews.c.id == preview_id
    with database.read() as connection:
        asked = connection.scalar(
            select(previews.c.source).where(this, previews.c.asked_at > now() - PATIENCE)
        )
    if asked:
        include, exclude = tuple(asked["include"]), tuple(asked["exclude"])
        source = Source(asked["url"], include, exclude, asked["body_selector"], Render(asked["render"]))
        findings = _look_at(harvester, source)
        with database.write() as connection:
            connection.execute(update(previews).where(this).values(findings=findings))


def forget_old(connection: Connection) -> None:
    connection.execute(delete(previews).where(previews.c.asked_at < now() - _KEPT))


def _look_at(harvester: "Harvester", source: Source) -> dict[str, Any]:
    found = harvester.discover(source)
    links = [link for link in found.links if not link.ruled_out]
    findings = {"name": found.name, "listings": found.channels, "links": len(links)}
    problem = explain(found.problem) if found.problem else "It lists no article that this source would take."
    for link in sorted(links, key=lambda link: link.archive)[:_PAGES_TRIED]:
        page = harvester.fetch(link.url, source)
        if page.article:
            return findings | {"article": asdict(page.article)}
        problem = f"The pages tried gave no article: {explain(page.problem) if page.problem else link.url}"
    return findings | {"problem": problem}
