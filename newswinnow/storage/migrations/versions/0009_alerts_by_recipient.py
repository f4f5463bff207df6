"""Alerts are sent to each recipient, a search can have members, and a session can keep a draft of a form."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "alerts",
        sa.Column("id", ID, nullable=False),
        sa.Column("search_id", ID, nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("article_id", ID, nullable=True),
        sa.Column("found_at", sa.Double(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=True),
        sa.Column("sent_to", sa.JSON(), nullable=False, server_default="[]"),
        sa.ForeignKeyConstraint(
            ["search_id"], ["searches.id"], name=op.f("fk_alerts_search_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["article_id"], ["articles.id"], name=op.f("fk_alerts_article_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_alerts")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_alerts_article_id"), "alerts", ["article_id"])
    op.create_index(op.f("ix_alerts_search_id_topic"), "alerts", ["search_id", "topic"])
    op.create_index(op.f("ix_alerts_found_at"), "alerts", ["found_at"])
    waiting = sa.text("due_at IS NOT NULL")
    op.create_index(
        "ix_alerts_due", "alerts", ["search_id", "due_at"], sqlite_where=waiting, postgresql_where=waiting
    )
    op.execute(
        f"""
        INSERT INTO alerts (search_id, topic, article_id, found_at, due_at)
        SELECT search_id, 'story ' || stories.id, coalesce(articles.id, stories.article_id),
            {time.time()}, due_at
        FROM matches
        JOIN stories ON stories.id = matches.story_id
        LEFT JOIN articles ON articles.id = matches.article_id
        ORDER BY stories.id, search_id
        """
    )
    op.drop_table("matches")
    op.execute("UPDATE jobs SET kind = 'alert' WHERE kind = 'match'")

    op.create_table(
        "beat_members",
        sa.Column("search_id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["search_id"], ["searches.id"], name=op.f("fk_beat_members_search_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_beat_members_user_id")),
        sa.PrimaryKeyConstraint("search_id", "user_id", name=op.f("pk_beat_members")),
    )
    for column in ("feed_version", "min_outlets"):
        op.add_column("searches", sa.Column(column, sa.Integer(), nullable=False, server_default="1"))
    op.add_column("troubles", sa.Column("sent_to", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("destinations", sa.Column("url_version", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("destinations", sa.Column("failing_since", sa.Double(), nullable=True))
    op.execute("UPDATE destinations SET failing_since = failed_at")
    op.add_column("sessions", sa.Column("draft", sa.JSON(none_as_null=True), nullable=True))
