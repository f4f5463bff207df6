"""Stories, reviews, tallies, saved searches, alerts and previews."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "destinations",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("watches_sources", sa.Boolean(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("failed_at", sa.Double(), nullable=True),
        sa.Column("delivered_at", sa.Double(), nullable=True),
        sa.Column("warned_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_destinations")),
        sa.UniqueConstraint("name", name=op.f("uq_destinations_name")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "previews",
        sa.Column("id", ID, nullable=False),
        sa.Column("asked_at", sa.Double(), nullable=False),
        sa.Column("source", sa.JSON(), nullable=False),
        sa.Column("findings", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_previews")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "searches",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("owner_id", ID, nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("destination_id", ID, nullable=True),
        sa.Column("cadence", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("alerts_since", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["destination_id"],
            ["destinations.id"],
            name=op.f("fk_searches_destination_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name=op.f("fk_searches_owner_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_searches")),
        sa.UniqueConstraint("token", name=op.f("uq_searches_token")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "source_days",
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("source_id", ID, nullable=False),
        sa.Column("articles", sa.Integer(), nullable=False),
        sa.Column("scored", sa.Integer(), nullable=False),
        sa.Column("flagged", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_source_days_source_id")),
        sa.PrimaryKeyConstraint("day", "source_id", name=op.f("pk_source_days")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "troubles",
        sa.Column("destination_id", ID, nullable=False),
        sa.Column("source_id", ID, nullable=False),
        sa.Column("due_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["destination_id"],
            ["destinations.id"],
            name=op.f("fk_troubles_destination_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_troubles_source_id")),
        sa.PrimaryKeyConstraint("destination_id", "source_id", name=op.f("pk_troubles")),
    )
    op.create_table(
        "bands",
        sa.Column("key", ID, autoincrement=False, nullable=False),
        sa.Column("article_id", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["article_id"], ["articles.id"], name=op.f("fk_bands_article_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_bands")),
    )
    op.create_index(op.f("ix_bands_article_id"), "bands", ["article_id"], unique=False)
    op.create_table(
        "stories",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("article_id", ID, nullable=True),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("scored", sa.Boolean(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("first_seen", sa.Double(), nullable=False),
        sa.Column("last_seen", sa.Double(), nullable=False),
        sa.Column("lot", sa.Double(), nullable=False),
        sa.Column("sampled", sa.Boolean(), nullable=False),
        sa.Column("review_id", ID, nullable=True),
        sa.Column("assignee_id", ID, nullable=True),
        sa.ForeignKeyConstraint(
            ["article_id"], ["articles.id"], name=op.f("fk_stories_article_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(["assignee_id"], ["users.id"], name=op.f("fk_stories_assignee_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_stories")),
    )
    op.create_index(op.f("ix_stories_article_id"), "stories", ["article_id"], unique=False)
    op.create_index(
        "ix_stories_lot",
        "stories",
        ["lot", "first_seen"],
        unique=False,
        sqlite_where=sa.text("review_id IS NULL AND scored AND NOT flagged"),
        postgresql_where=sa.text("review_id IS NULL AND scored AND NOT flagged"),
    )
    op.create_index(
        "ix_stories_open",
        "stories",
        ["score", "id", "last_seen", "assignee_id", "article_id"],
        unique=False,
        sqlite_where=sa.text("review_id IS NULL AND (flagged OR assignee_id IS NOT NULL)"),
        postgresql_where=sa.text("review_id IS NULL AND (flagged OR assignee_id IS NOT NULL)"),
    )
    op.create_index(
        "ix_stories_reviewed",
        "stories",
        ["review_id"],
        unique=False,
        sqlite_where=sa.text("review_id IS NOT NULL"),
        postgresql_where=sa.text("review_id IS NOT NULL"),
    )
    op.create_table(
        "actions",
        sa.Column("id", ID, nullable=False),
        sa.Column("story_id", ID, nullable=False),
        sa.Column("article_id", ID, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("assignee_id", ID, nullable=True),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["article_id"], ["articles.id"], name=op.f("fk_actions_article_id")),
        sa.ForeignKeyConstraint(["assignee_id"], ["users.id"], name=op.f("fk_actions_assignee_id")),
        sa.ForeignKeyConstraint(["story_id"], ["stories.id"], name=op.f("fk_actions_story_id")),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_actions_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_actions")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_actions_article_id"), "actions", ["article_id"], unique=False)
    op.create_index(op.f("ix_actions_story_id"), "actions", ["story_id"], unique=False)
    op.create_table(
        "matches",
        sa.Column("story_id", ID, nullable=False),
        sa.Column("search_id", ID, nullable=False),
        sa.Column("article_id", ID, nullable=False),
        sa.Column("due_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["search_id"], ["searches.id"], name=op.f("fk_matches_search_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["story_id"], ["stories.id"], name=op.f("fk_matches_story_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("story_id", "search_id", name=op.f("pk_matches")),
    )
    op.create_index(
        "ix_matches_due",
        "matches",
        ["search_id", "due_at"],
        unique=False,
        sqlite_where=sa.text("due_at IS NOT NULL"),
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
