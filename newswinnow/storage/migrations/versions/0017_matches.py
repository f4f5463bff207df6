"""Matches of articles with fact-checks, and the vectors of both. The scheduler fills them in afterwards."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "matches",
        _key("article_id", "articles"),
        _key("factcheck_id", "factchecks"),
        sa.Column("source_id", ID, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("found_stance", sa.Text(), nullable=False),
        sa.Column("passage", sa.Text(), nullable=False),
        sa.Column("passage_start", sa.Integer(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("found_at", sa.Double(), nullable=False, index=True),
        sa.Column("stance", sa.Text()),
        sa.Column("debunked_at", sa.Double()),
    )
    op.create_index("ix_matches_factcheck_id_source_id", "matches", ["factcheck_id", "source_id"])
    op.create_table(
        "match_decisions",
        sa.Column("article_id", ID, sa.ForeignKey("articles.id"), primary_key=True),
        _key("factcheck_id", "factchecks"),
        sa.Column("decision", sa.Text(), nullable=False),
        sa.Column("user_id", ID, sa.ForeignKey("users.id"), nullable=False),
        sa.Column("decided_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "article_vectors",
        _key("article_id", "articles"),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("seen", sa.Double(), nullable=False),
        sa.Column("serial", ID, nullable=False, index=True),
        sa.Column("compared", ID),
        sa.Column("encoder", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
    )
    op.create_index("ix_article_vectors_seen_compared", "article_vectors", ["seen", "compared"])
    op.create_table(
        "claim_vectors",
        _key("factcheck_id", "factchecks"),
        sa.Column("changed_at", sa.Double(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("serial", ID, nullable=False, index=True),
        sa.Column("encoder", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
    )
    op.create_table(
        "vector_serials",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("latest", ID, nullable=False),
        sa.Column("looked_back", ID, nullable=False),
    )
    op.create_table(
        "similar_articles",
        _key("article_id", "articles"),
        _key("other_id", "articles", index=True),
        sa.Column("similarity", sa.Double(), nullable=False),
    )


def _key(name: str, table: str, index: bool = False) -> sa.Column[int]:
    return sa.Column(
        name, ID, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True, index=index
    )
