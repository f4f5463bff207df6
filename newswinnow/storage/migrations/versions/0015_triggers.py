"""Give stories their triggers and ranks, and actions what it takes to undo them."""

import math
import time

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
HALF_LIFE = 172_800.0
BACKGROUND = 1000


def upgrade() -> None:
    _add_tables()
    _add_columns()
    _raise_triggers()
    _rank()
    indexed = "rank id article_id source_id outlets urgent last_seen queued_at review_id assignee_id waiting"
    _partial_index("ix_stories_waiting", indexed.split(), "waiting")
    for name, condition in (
        ("passed_over", "review_id IS NULL AND scored AND NOT flagged"),
        ("reviewed", "review_id IS NOT NULL"),
    ):
        _partial_index(f"ix_stories_{name}_since", ["first_seen"], condition)
    _add_outlets()
    _have_stories_checked()


def _partial_index(name: str, columns: list[str], condition: str) -> None:
    where = sa.text(condition)
    op.create_index(name, "stories", columns, sqlite_where=where, postgresql_where=where)


def _article_key() -> sa.Column[int]:
    return sa.Column("article_id", ID, sa.ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True)


def _add_tables() -> None:
    op.create_table(
        "triggers",
        _article_key(),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("strength", sa.Double(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("raised_at", sa.Double(), nullable=False),
        sa.Column("answered", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "openings",
        sa.Column("user_id", ID, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("article_id", ID, sa.ForeignKey("articles.id", ondelete="CASCADE"), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_table("backdated_articles", _article_key())


def _add_columns() -> None:
    for name in ("batch_id", "target_id", "other_article_id"):
        op.add_column("actions", sa.Column(name, ID))
    op.add_column("actions", sa.Column("move", sa.JSON(none_as_null=True)))
    for name in ("at", "batch_id", "other_article_id"):
        op.create_index(f"ix_actions_{name}", "actions", [name])
    op.drop_index("ix_stories_open", "stories")
    op.add_column("stories", sa.Column("source_id", ID, nullable=False, server_default="0"))
    op.add_column("stories", sa.Column("outlets", sa.Integer(), nullable=False, server_default="1"))
    for name in ("dismissed", "waiting", "urgent"):
        op.add_column("stories", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("stories", sa.Column("rank", sa.Double(), nullable=False, server_default="0"))
    op.add_column("stories", sa.Column("queued_at", sa.Double()))


def _raise_triggers() -> None:
    op.execute("""
        INSERT INTO triggers (article_id, kind, version, strength, detail, raised_at, answered)
        SELECT articles.id, 'flag', articles.version, coalesce(verdicts.score, 0), '', articles.seen,
            stories.review_id IS NOT NULL
        FROM verdicts JOIN articles ON articles.id = verdicts.article_id
        JOIN stories ON stories.id = articles.story_id
        WHERE verdicts.flagged AND verdicts.version = (
            SELECT max(version) FROM verdicts own WHERE own.article_id = articles.id
        )
    """)
    op.execute("""
        INSERT INTO triggers (article_id, kind, version, strength, detail, raised_at, answered)
        SELECT articles.id, 'assignment', articles.version, 1, users.name, actions.at,
            stories.review_id IS NOT NULL
        FROM stories JOIN articles ON articles.id = stories.article_id
        JOIN actions ON actions.id = (
            SELECT max(id) FROM actions own WHERE own.story_id = stories.id AND own.kind = 'assign'
        )
        JOIN users ON users.id = actions.user_id
        WHERE stories.assignee_id IS NOT NULL
    """)


def _rank() -> None:
    op.execute(f"""
        UPDATE stories SET
            source_id = coalesce((SELECT source_id FROM articles WHERE id = stories.article_id), 0),
            outlets = (SELECT count(DISTINCT source_id) FROM articles WHERE story_id = stories.id),
            waiting = review_id IS NULL AND (flagged OR assignee_id IS NOT NULL),
            urgent = review_id IS NULL AND assignee_id IS NOT NULL,
            rank = last_seen / {HALF_LIFE} + {math.log2(0.01)},
            queued_at = (
                SELECT min(raised_at) FROM articles JOIN triggers ON article_id = articles.id
                WHERE story_id = stories.id
            )
    """)
    connection = op.get_bind()
    waiting = sa.text("SELECT id, score, flagged, urgent, outlets, last_seen FROM stories WHERE waiting")
    ranks = []
    for story in connection.execute(waiting).all():
        weight = max(story.score * story.flagged + 0.5 * story.urgent, 0.01) * max(story.outlets, 1) ** (
            1 / 3
        )
        ranks.append({"story": story.id, "rank": math.log2(weight) + story.last_seen / HALF_LIFE})
    if ranks:
        connection.execute(sa.text("UPDATE stories SET rank = :rank WHERE id = :story"), ranks)


def _add_outlets() -> None:
    """List the outlets of each story by our first sight of them, until a worker has read their dates."""
    op.create_table(
        "story_outlets",
        sa.Column("story_id", ID, sa.ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("source_id", ID, primary_key=True),
        sa.Column("article_id", ID, nullable=False),
        sa.Column("appeared_at", sa.Double(), nullable=False),
        sa.Column("origin_id", ID, nullable=False),
        sa.Column("delay", sa.Double()),
        sqlite_with_rowid=False,
    )
    op.execute("""
        INSERT INTO story_outlets (story_id, source_id, article_id, appeared_at, origin_id)
        SELECT stories.id, articles.source_id, min(articles.id), min(articles.seen),
            (SELECT source_id FROM articles own WHERE own.story_id = stories.id ORDER BY seen LIMIT 1)
        FROM stories JOIN articles ON articles.story_id = stories.id
        WHERE stories.outlets > 1 GROUP BY stories.id, articles.source_id
    """)
    for columns in (["appeared_at", "story_id"], ["source_id", "appeared_at"], ["origin_id", "appeared_at"]):
        op.create_index(f"ix_story_outlets_{'_'.join(columns)}", "story_outlets", columns)


def _have_stories_checked() -> None:
    """Have a worker find each story's origin, and whether each review still covers all its articles."""
    jobs = sa.text(f"""
        INSERT INTO jobs (kind, subject, priority, state, due_at, again, attempts)
        SELECT 'story', id, {BACKGROUND}, 'waiting', :now, false, 0 FROM articles
        WHERE story_id IN (SELECT story_id FROM actions)
            OR id IN (SELECT article_id FROM stories WHERE outlets > 1)
        ON CONFLICT (kind, subject) DO UPDATE SET state = 'waiting', due_at = :now, attempts = 0
        WHERE jobs.due_at IS NULL
    """)
    op.execute(jobs.bindparams(now=time.time()))
