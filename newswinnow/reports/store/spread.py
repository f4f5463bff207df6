"""Which outlets carry each story and each claim, and whom they follow."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, func, select, tuple_

from newswinnow.reviews.queues.scope import SET_ASIDE
from newswinnow.storage.records import row_by_id
from newswinnow.storage.tables import articles, matches, sources, story_outlets
from newswinnow.stories.store.stories import COPIES
from newswinnow.stories.story import Copy

_REPEATS = matches.c.stance == "repeats"
_DOUBTFUL = select(sources.c.id).where(sources.c.role.in_(SET_ASIDE)).correlate(None)
_outlet = story_outlets.c


@dataclass(frozen=True, slots=True)
class ProfiledSource:
    """A source, which still has its articles once it is `removed`."""

    id: int
    name: str
    url: str
    role: str
    removed: bool


class Uptake(NamedTuple):
    """An outlet's first article of a story that another outlet began. `delay` is None if in doubt."""

    story_id: int
    article_id: int
    source_id: int
    origin_id: int
    delay: timedelta | None

    @property
    def delay_seconds(self) -> int | None:
        return None if self.delay is None else round(self.delay.total_seconds())


def require_outlet(connection: Connection, source_id: int) -> ProfiledSource:
    query = select(*sources.c["id", "name", "url", "role", "removed"])
    return ProfiledSource(*row_by_id(connection, query, sources, source_id, "source"))


def stories_by_gain(connection: Connection, since: datetime, *, doubtful_only: bool) -> Sequence[int]:
    """Return the stories that outlets have taken up since a moment, the most taken up first."""
    # `+ 0` keeps the planner from walking all of the archive in the order of the groups.
    story_id = (_outlet.story_id + 0).label("story")
    query = select(story_id).where(_outlet.appeared_at >= since).group_by(story_id)
    gains = query.add_columns(func.count().label("gain")).subquery()
    ranked = select(gains.c.story).order_by(gains.c.gain.desc(), gains.c.story.desc())
    if doubtful_only:
        ranked = ranked.where(
            exists().where(_outlet.story_id == gains.c.story, (_outlet.source_id + 0).in_(_DOUBTFUL))
        )
    return connection.scalars(ranked).all()


def copies_at_active_outlets(
    connection: Connection, since: datetime, *, doubtful_only: bool
) -> dict[int, list[Copy]]:
    """Return each claim's repeats, early ones too, at the outlets where one was found since a moment."""
    recent = matches.alias().c
    active = select(recent.factcheck_id, recent.source_id).where(recent.found_at >= since)
    if doubtful_only:
        active = active.where(
            exists()
            .where(
                matches.c.factcheck_id == recent.factcheck_id, matches.c.source_id.in_(_DOUBTFUL), _REPEATS
            )
            .correlate_except(matches)
        )
    return _by_claim(connection, tuple_(matches.c.factcheck_id, matches.c.source_id).in_(active))


def copies_by_claim(connection: Connection, factcheck_ids: Collection[int]) -> dict[int, list[Copy]]:
    """Return all the repeats of each fact-check's claim that has any."""
    return _by_claim(connection, matches.c.factcheck_id.in_(factcheck_ids))


def _by_claim(connection: Connection, which: ColumnElement[bool]) -> dict[int, list[Copy]]:
    query = COPIES.join(matches, matches.c.article_id == articles.c.id).add_columns(matches.c.factcheck_id)
    found = defaultdict(list)
    for *copy, factcheck_id in connection.execute(query.where(which, _REPEATS)):
        found[factcheck_id].append(Copy(*copy))
    return dict(found)


def reprints(
    connection: Connection, since: datetime, *, source_id: int | None = None, origin_id: int | None = None
) -> list[Uptake]:
    """Return the reprints since a moment by one source, or of one source's stories, the latest first."""
    query = select(*story_outlets.c[Uptake._fields]).where(
        _outlet.appeared_at >= since, _outlet.source_id != _outlet.origin_id
    )
    for column, wanted in ((_outlet.source_id, source_id), (_outlet.origin_id, origin_id)):
        query = query.where(column == wanted) if wanted else query
    return [Uptake(*row) for row in connection.execute(query.order_by(_outlet.appeared_at.desc()))]


def originals(connection: Connection, story_ids: Sequence[int]) -> dict[int, int]:
    """Return the article with which each of the stories began."""
    first = _outlet.story_id.in_(story_ids), _outlet.source_id == _outlet.origin_id
    return dict(connection.execute(select(_outlet.story_id, _outlet.article_id).where(*first)).all())
