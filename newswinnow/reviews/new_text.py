"""The flagged reprints that a review cannot clear, since they are flagged for what its author never read."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

from sqlalchemy import Connection, exists, select

from newswinnow.articles.store.articles import is_current
from newswinnow.labels import Label
from newswinnow.storage.records import Record
from newswinnow.storage.tables import actions, articles, stories, verdicts, versions
from newswinnow.stories import likeness

_read, _reviews = versions.alias(), actions.alias()
_CLEARED = (
    select(*articles.c["id", "story_id"], versions.c.body, verdicts.c.passages, _read.c.body.label("read"))
    .join(versions, is_current(versions))
    .join(verdicts, is_current(verdicts))
    .join(stories, stories.c.id == articles.c.story_id)
    .join(actions, actions.c.id == stories.c.review_id)
    .join(_read, (_read.c.article_id == actions.c.article_id) & (_read.c.version == actions.c.version))
    .where(verdicts.c.flagged, actions.c.label != Label.MISLEADING)
    .where(~exists().where(_reviews.c.article_id == articles.c.id, _reviews.c.label.is_not(None)))
)


def among(connection: Connection, article_ids: Collection[int]) -> dict[int, list[int]]:
    """Those of the articles, by story."""
    found, runs = defaultdict(list), cache(likeness.runs)
    for article in connection.execute(_CLEARED.where(articles.c.id.in_(article_ids))):
        if is_flagged_for_other_text(article, runs(article.read)):
            found[article.story_id].append(article.id)
    return found


def is_flagged_for_other_text(article: Record, read: likeness.Shingles) -> bool:
    """Whether passages that are mostly new carry most of the weight of those behind its score."""
    balance = 0.0
    for passage in article.passages:
        own = likeness.runs(article.body[passage["start"] : passage["end"]])
        balance += passage["weight"] if len(own - read) > len(own & read) else -passage["weight"]
    return balance > 0
