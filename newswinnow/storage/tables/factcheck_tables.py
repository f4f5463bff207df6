"""The tables of fact-checks and the ways by which they come in."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Table, Text

from newswinnow.storage.tables.columns import Id, Moment, metadata, required

factchecks = Table(
    "factchecks",
    metadata,
    Column("id", Id, primary_key=True),
    required("key", Text, unique=True),  # of its address and claim, since one page may check several claims
    Column("address_key", Text, index=True),
    required("claim", Text),
    Column("rating", Text),
    required("wording_key", Text),  # one for every spelling of the rating
    required("rating_class", Text),
    Column("url", Text),
    Column("title", Text),
    Column("checker", Text),
    Column("date", Text),
    Column("lang", Text),
    Column("claimant", Text),
    required("appearances", JSON),
    required("provenance", Text, index=True),
    required("withdrawn", Boolean),
    required("added_at", Moment),
    required("changed_at", Moment),
    Index(None, "wording_key"),
    Index("ix_factchecks_newest", "withdrawn", "date", "id", "rating_class"),
    sqlite_autoincrement=True,
)

# The `appearances` of each fact-check once more, to be found by an article's address.
factcheck_appearances = Table(
    "factcheck_appearances",
    metadata,
    Column("address_key", Text, primary_key=True),
    Column("factcheck_id", ForeignKey("factchecks.id", ondelete="CASCADE"), primary_key=True, index=True),
)

# What analysts say that a wording means. It overrules the wordings that ship.
rating_mappings = Table(
    "rating_mappings",
    metadata,
    Column("wording_key", Text, primary_key=True),
    required("rating_class", Text),
)

# The pages of checkers that an analyst has completed or passed over.
settled_pages = Table(
    "settled_pages",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
)

# The addresses whose fact-checks are imported every day.
subscriptions = Table(
    "subscriptions",
    metadata,
    Column("id", Id, primary_key=True),
    required("key", Text, unique=True),  # of the address without its secrets
    required("url", Text),
    required("waiting", Boolean),
    required("due_at", Moment),
    Column("read_at", Moment),
    Column("summary", Text),
    Column("problem", Text),
    sqlite_autoincrement=True,
)
