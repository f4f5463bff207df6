"""Looking up a tip, for a process without a model: it asks the workers, and reads what they name."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial

from pydantic import TypeAdapter

from detector import Verdict
from detector.claims import ClaimMatch, NewsText, Stance
from harvester.article import Article, PageKind
from newswinnow.articles.store import articles
from newswinnow.articles.tips import read_tip
from newswinnow.errors import InvalidInput
from newswinnow.factchecks.matching.match import Match
from newswinnow.factchecks.matching.store import claim_vectors, related
from newswinnow.factchecks.matching.store.related import Mention
from newswinnow.factchecks.matching.unstored_texts import described
from newswinnow.factchecks.store import factchecks
from newswinnow.jobs.calls import call
from newswinnow.jobs.roles import Queue
from newswinnow.jobs.store import backlog
from newswinnow.jobs.store.calls import Message
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, JobKind
from newswinnow.search.store import articles_at
from newswinnow.storage.database import Connection, Database
from newswinnow.storage.keys import address_key

MOST_SIMILAR = 50
_PAGE, _MATCHES = TypeAdapter(Article), TypeAdapter(list[ClaimMatch])
_VERDICT = TypeAdapter[Verdict | None](Verdict | None)

Ask = Callable[[Queue, Event, Message], Message]


@dataclass(frozen=True, slots=True)
class TipFindings:
    """`similar` holds the earliest of the `similar_total` stored articles like the tip, earliest first.

    `article_id` is that of the tip's own address, if it is stored. It is not `compared` with any
    fact-check or article if the encoder is missing. `notes` say what could not be done.
    """

    url: str | None
    title: str | None
    language: str | None
    article_id: int | None
    verdict: Verdict | None
    matches: list[Match]
    similar: list[Mention]
    similar_total: int
    compared: bool
    notes: list[str]


def look_up(database: Database, typed: str, ask: Ask | None = None) -> TipFindings:
    """Return what is known of an address or a text, and store nothing."""
    ask, tip = ask or partial(call, database), read_tip(typed)
    article_id, problem = None, None
    if isinstance(tip, str):
        url: str | None = tip
        page, article_id, problem = _page_at(database, ask, tip)
        text = NewsText(page.body, page.title or "", address_key(tip), page.language)
    else:
        url, page, text = None, tip, NewsText(tip.body, language=tip.language)
    found = ask(Queue.DETECT, Event.TIP_READ, {"text": asdict(text), "kind": page.kind})
    matches = described(database, text, _MATCHES.validate_python(found["matches"]))
    if problem and not matches:  # a page that cannot be read may still be one that a checker lists
        raise InvalidInput(f"{problem} Paste its text instead.")
    with database.read() as connection:
        repeating = related.with_stance(connection, _claims_made(matches), Stance.REPEATS)
        similar = related.earliest_first({*related.mentions(connection, found["similar"]), *repeating})
        notes = [problem, *found["notes"], _unread_factchecks(connection) if found["compared"] else None]
    return TipFindings(
        url=url,
        title=text.title or None,
        language=text.language,
        article_id=article_id,
        verdict=None if problem else _VERDICT.validate_python(found["verdict"]),
        matches=matches,
        similar=similar[:MOST_SIMILAR],
        similar_total=len(similar),
        compared=found["compared"],
        notes=list(filter(None, notes)),
    )


def has_factchecks(database: Database) -> bool:
    with database.read() as connection:
        return factchecks.any_in_use(connection)


def _page_at(database: Database, ask: Ask, url: str) -> tuple[Article, int | None, str | None]:
    """Return the stored article with its id, or else the page as it is now, or else why there is none."""
    with database.read() as connection:
        for stored in articles.load(connection, articles_at(connection, address_key(url))):
            page = Article(
                url, PageKind(stored.kind), stored.title, body=stored.body, language=stored.language
            )
            return page, stored.id, None
    fetched = ask(Queue.HARVEST, Event.TIP_SENT, {"url": url})
    if "problem" in fetched:
        return Article(url, PageKind.PARTIAL), None, fetched["problem"]
    return _PAGE.validate_python(fetched | {"url": url}), None, None


def _unread_factchecks(connection: Connection) -> str | None:
    """Return a warning while an import is still being encoded, since "no match" then says little."""
    if backlog.unfinished(connection, JobKind.FACTCHECK, now()) and (
        unread := claim_vectors.lacking(connection)
    ):
        return f"New fact-checks are still being read ({len(unread):,} left), and were not compared with it."
    return None


def _claims_made(matches: list[Match]) -> list[int]:
    return [match.factcheck.id for match in matches if match.stance is not Stance.DISPUTES]
