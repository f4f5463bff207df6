"""The tables of matches, and of the vectors from which the indexes of meaning are built."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from newswinnow.storage.tables.columns import Id, Moment, metadata, required

matches = Table(
    "matches",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    Column("factcheck_id", ForeignKey("factchecks.id", ondelete="CASCADE"), primary_key=True),
    required("source_id", Id),  # the article's, to find an outlet's repeats of a claim without the others'
    required("version", Integer),
    required("score", Double),
    required("found_stance", Text),
    required("passage", Text),
    required("passage_start", Integer),
    required("listed", Boolean),
    required("found_at", Moment, index=True),
    # These two follow from the above, the decision, the rating and the source's role.
    Column("stance", Text),  # null once the match is rejected, or its fact-check withdrawn
    Column("debunked_at", Moment),  # since when it counts as repeating a debunked claim
    Index(None, "factcheck_id", "source_id"),
)

match_decisions = Table(
    "match_decisions",
    metadata,
    Column("article_id", ForeignKey("articles.id"), primary_key=True),  # which keeps it from retention
    Column("factcheck_id", ForeignKey("factchecks.id", ondelete="CASCADE"), primary_key=True),
    required("decision", Text),
    required("user_id", ForeignKey("users.id")),
    required("decided_at", Moment),
)

# Each write of vectors has the next `serial`, so a worker catches up by reading what is above its own.
article_vectors = Table(
    "article_vectors",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    required("version", Integer),
    required("seen", Moment),
    required("serial", Id, index=True),
    Column("compared", Id),  # the serial of the newest claim that it met; null while it waits to meet more
    required("encoder", Text),
    required("vector", LargeBinary),
    Index(None, "seen", "compared"),
)

claim_vectors = Table(
    "claim_vectors",
    metadata,
    Column("factcheck_id", ForeignKey("factchecks.id", ondelete="CASCADE"), primary_key=True),
    required("changed_at", Moment),  # the fact-check's, when it was last looked at
    required("fingerprint", Text),  # of all that matching reads of it
    required("serial", Id, index=True),
    required("encoder", Text),
    Column("vector", LargeBinary),  # null for a withdrawn fact-check
)

# One row. Its lock makes serials commit in order, which a sequence would not.
vector_serials = Table(
    "vector_serials",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("latest", Id),
    required("looked_back", Id),  # the newest claim for which stored articles have been sought
)

similar_articles = Table(
    "similar_articles",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    Column("other_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True, index=True),
    required("similarity", Double),
)
