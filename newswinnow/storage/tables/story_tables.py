"""The tables of stories, and of the keys by which reprints find each other."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, Table, false

from newswinnow.storage.tables.columns import Id, Moment, Span, metadata, partial_index, required

# SQLite uses a partial index only for a query that repeats its condition.
WAITING = "waiting"
PASSED_OVER = "review_id IS NULL AND scored AND NOT flagged"

_FILTERED_BY = ("source_id", "outlets", "urgent", "last_seen", "queued_at", "review_id", "assignee_id")

stories = Table(
    "stories",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # that of its first article
    Column("article_id", ForeignKey("articles.id", ondelete="SET NULL"), index=True),  # the one to read
    required("source_id", Id, server_default="0"),  # of that article
    required("outlets", Integer, server_default="1"),
    required("score", Double),
    required("scored", Boolean),
    required("flagged", Boolean),
    required("first_seen", Moment),
    required("last_seen", Moment),
    required("lot", Double),  # the lowest lots are the random sample
    required("sampled", Boolean),
    Column("review_id", Id),  # the action that stands; a foreign key would make a cycle
    Column("assignee_id", ForeignKey("users.id")),
    required("dismissed", Boolean, server_default=false()),
    required("waiting", Boolean, server_default=false()),  # it has a trigger that nobody has answered
    required("urgent", Boolean, server_default=false()),  # so it is in the main queue, whatever its source
    required("rank", Double, server_default="0"),
    Column("queued_at", Moment),  # when its first trigger was raised
    partial_index("ix_stories_waiting", "rank", "id", "article_id", *_FILTERED_BY, WAITING, where=WAITING),
    partial_index("ix_stories_lot", "lot", "first_seen", where=PASSED_OVER),
    partial_index("ix_stories_reviewed", "review_id", where="review_id IS NOT NULL"),
    partial_index("ix_stories_passed_over_since", "first_seen", where=PASSED_OVER),
    partial_index("ix_stories_reviewed_since", "first_seen", where="review_id IS NOT NULL"),
)

# Each outlet's first article of a story that has two outlets or more.
story_outlets = Table(
    "story_outlets",
    metadata,
    Column("story_id", ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("source_id", Id, primary_key=True),
    required("article_id", Id),
    required("appeared_at", Moment),  # its publication, or our first sight if that is earlier
    required("origin_id", Id),  # the source that published the story first
    Column("delay", Span),  # behind that source, where both give a time that can be relied on
    Index(None, "appeared_at", "story_id"),
    Index(None, "source_id", "appeared_at"),
    Index(None, "origin_id", "appeared_at"),
    sqlite_with_rowid=False,
)

bands = Table(
    "bands",
    metadata,
    Column("key", Id, primary_key=True, autoincrement=False),
    required("article_id", ForeignKey("articles.id", ondelete="CASCADE"), index=True),  # the first to have it
)

# The articles that a poll of their source did not list, well after the time that they give as their date.
backdated_articles = Table(
    "backdated_articles",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
)
