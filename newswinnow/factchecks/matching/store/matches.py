"""The one writer of matches and of the analysts' decisions on them."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, func, select, update

from detector.claims import ClaimMatch, Stance
from newswinnow.articles.store.articles import StoredArticle
from newswinnow.factchecks.matching.match import MatchDecision, StoredMatch, is_debunked, standing_stance
from newswinnow.factchecks.store.factchecks import EVERY, IN_USE, record
from newswinnow.labels import SourceRole
from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.database import replacing, upsert
from newswinnow.storage.records import Record
from newswinnow.storage.tables import articles, factchecks, match_decisions, matches, sources, users
from newswinnow.stories.store.stories import lock_stories

Pair = tuple[int, int]  # an article and a fact-check

_DECIDED = (match_decisions.c.article_id == matches.c.article_id) & (
    match_decisions.c.factcheck_id == matches.c.factcheck_id
)
_MATCHES = (
    EVERY.add_columns(matches, *match_decisions.c["decision", "decided_at"], users.c.name.label("decided_by"))
    .select_from(matches.join(factchecks).outerjoin(match_decisions, _DECIDED).outerjoin(users))
    .where(matches.c.article_id.in_(bindparam("ids", expanding=True)))
    .order_by(matches.c.score.desc(), matches.c.factcheck_id)
)
_checked = factchecks.alias()
_BY_CHECKER = (sources.c.role == SourceRole.FACT_CHECKER) | exists().where(
    _checked.c.address_key == articles.c.key
)
_TO_SETTLE = (
    _MATCHES.add_columns(_BY_CHECKER.label("by_checker"))
    .join(articles, articles.c.id == matches.c.article_id)
    .join(sources, sources.c.id == articles.c.source_id)
)
_ONE = (matches.c.article_id == bindparam("article")) & (matches.c.factcheck_id == bindparam("factcheck"))


def of_articles(connection: Connection, article_ids: Collection[int]) -> list[StoredMatch]:
    """Return the articles' matches with the fact-checks that are in use, best first."""
    return [_match(row) for row in connection.execute(_MATCHES.where(IN_USE), {"ids": list(article_ids)})]


def decided_otherwise(connection: Connection, match: StoredMatch, user_id: int) -> Sequence[int]:
    """Return the articles of the match's story whose match with that claim is not decided as it is.

    Those that another analyst has decided on are left out.
    """
    own = articles.alias()
    story = select(own.c.story_id).where(own.c.id == match.article_id).scalar_subquery()
    query = select(articles.c.id).join(matches).outerjoin(match_decisions, _DECIDED)
    return connection.scalars(
        query.where(
            articles.c.story_id == story,
            matches.c.factcheck_id == match.factcheck.id,
            match_decisions.c.decision.is_distinct_from(match.decision),
            func.coalesce(match_decisions.c.user_id, user_id) == user_id,
        )
    ).all()


def articles_of(connection: Connection, factcheck_ids: Collection[int]) -> Sequence[Pair]:
    query = select(matches.c.article_id, matches.c.factcheck_id)
    return connection.execute(query.where(matches.c.factcheck_id.in_(factcheck_ids))).all()


def replace(connection: Connection, found: Sequence[tuple[StoredArticle, Sequence[ClaimMatch]]]) -> set[Pair]:
    """Make these the articles' matches, beside those that an analyst decided on. Return the new ones."""
    of_them = matches.c.article_id.in_([article.id for article, _ in found])
    stored = select(matches, match_decisions.c.decision).outerjoin(match_decisions, _DECIDED).where(of_them)
    wanted = {(article.id, int(each.claim)): _row(article, each) for article, own in found for each in own}
    if not wanted and not connection.execute(stored).first():
        return set()
    lock_stories(connection)  # under which decisions are made, and matches settled
    earlier = {(row.article_id, row.factcheck_id): row for row in connection.execute(stored)}
    gone = [pair for pair, row in earlier.items() if pair not in wanted and not row.decision]
    if gone:
        connection.execute(delete(matches).where(_ONE), [_parameters(*pair) for pair in gone])
    for pair, row in wanted.items():
        kept = earlier[pair]._mapping if pair in earlier else {"found_at": now()}
        row |= {name: kept.get(name) for name in ("found_at", "stance", "debunked_at")}
    if wanted:
        connection.execute(upsert(connection, matches, replacing), list(wanted.values()))
    changed = {article_id for article_id, _ in (*gone, *wanted)}
    settle(connection, changed)
    announce(connection, Event.MATCHES_CHANGED, changed)
    return wanted.keys() - earlier.keys()


def settle(connection: Connection, article_ids: Collection[int]) -> list[StoredMatch]:
    """Work out what the articles' matches count as, and return them. The caller holds the lock on stories."""
    rows = connection.execute(_TO_SETTLE, {"ids": list(article_ids)}).all()
    for row in rows:
        factcheck, decision = record(row), row.decision and MatchDecision(row.decision)
        stance = standing_stance(Stance(row.found_stance), factcheck, row.by_checker, decision)
        debunked_at = (row.debunked_at or now()) if is_debunked(stance, factcheck) else None
        if (stance, debunked_at) != (row.stance, row.debunked_at):
            settled = update(matches).where(_ONE).values(stance=stance, debunked_at=debunked_at)
            connection.execute(settled, _parameters(row.article_id, row.factcheck_id))
    return of_articles(connection, article_ids) if rows else []


def reconsider_factchecks(connection: Connection, factcheck_ids: Collection[int]) -> None:
    """Have the story job settle again the matches of these fact-checks, and those of their own pages."""
    own_pages = select(articles.c.id).join(factchecks, factchecks.c.address_key == articles.c.key)
    _reconsider(connection, matches.c.factcheck_id.in_(factcheck_ids))
    _reconsider(connection, matches.c.article_id.in_(own_pages.where(factchecks.c.id.in_(factcheck_ids))))


def decide(connection: Connection, pair: Pair, decision: MatchDecision | None, user_id: int) -> None:
    """Record an analyst's decision on a match. None takes it back."""
    key = {"article_id": pair[0], "factcheck_id": pair[1]}
    if decision:
        row = key | {"decision": decision, "user_id": user_id, "decided_at": now()}
        connection.execute(upsert(connection, match_decisions, replacing), row)
    else:
        connection.execute(delete(match_decisions).filter_by(**key))
        announce(connection, Event.MATCHES_OUTDATED, pair[:1])  # the decision may have been all that kept it
    announce(connection, Event.MATCHES_CHANGED, pair[:1])


def _reconsider(connection: Connection, which: ColumnElement[bool]) -> None:
    affected = connection.scalars(select(matches.c.article_id).where(which).distinct()).all()
    announce(connection, Event.MATCHES_CHANGED, affected)


def _parameters(article_id: int, factcheck_id: int) -> Mapping[str, int]:
    return {"article": article_id, "factcheck": factcheck_id}


def _row(article: StoredArticle, match: ClaimMatch) -> dict[str, object]:
    return {
        "article_id": article.id,
        "factcheck_id": match.claim,
        "source_id": article.source_id,
        "version": article.version,
        "score": match.score,
        "found_stance": match.stance,
        "passage": article.body[match.start : match.end],
        "passage_start": match.start,
        "listed": match.listed,
    }


def _match(row: Record) -> StoredMatch:
    return StoredMatch(
        factcheck=record(row),
        stance=row.stance and Stance(row.stance),
        debunked=row.debunked_at is not None,
        start=row.passage_start,
        end=row.passage_start + len(row.passage),
        decision=row.decision and MatchDecision(row.decision),
        **{name: getattr(row, name) for name in ("article_id", "version", "score", "listed", "passage")},
        decided_by=row.decided_by,
        decided_at=row.decided_at,
    )
