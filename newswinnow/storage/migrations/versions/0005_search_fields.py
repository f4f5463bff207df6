"""Let the indexes take new fields, and take the second copy of each text out of SQLite's."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "indexed_fields",
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_indexed_fields")),
    )
    if op.get_bind().dialect.name == "sqlite":
        _name_the_labels()
        _add_keywords()
        _drop_the_copied_texts()


def _name_the_labels() -> None:
    """A label set was a value for each of six fields. It becomes a sorted list of `field:value`."""
    named = " UNION ALL ".join(
        f"SELECT '{name}:' || old.{name} AS label"
        for name in ("domain", "language", "review", "status", "type")
    )
    op.execute("ALTER TABLE search_label_sets RENAME TO search_old_label_sets")
    op.execute("CREATE TABLE search_label_sets (id INTEGER PRIMARY KEY, labels TEXT NOT NULL UNIQUE)")
    op.execute(f"""
        INSERT INTO search_label_sets
        SELECT id, (
            SELECT json_group_array(label) FROM (
                SELECT label FROM ({named} UNION ALL SELECT 'flagged:true' WHERE old.flagged)
                WHERE label IS NOT NULL ORDER BY label
            )
        ) FROM search_old_label_sets old
    """)
    op.execute("DROP TABLE search_old_label_sets")


def _add_keywords() -> None:
    op.execute("""
        CREATE TABLE search_keywords (
            field TEXT NOT NULL, value TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (id, field, value)
        ) WITHOUT ROWID
    """)
    op.execute("CREATE INDEX ix_search_keywords_value ON search_keywords (field, value)")


def _drop_the_copied_texts() -> None:
    op.execute("ALTER TABLE search_words RENAME TO search_old_words")
    op.execute(
        "CREATE VIRTUAL TABLE search_words USING fts5(title, author, body, tokenize='ascii', content='')"
    )
    op.execute("CREATE TABLE search_texts (id INTEGER PRIMARY KEY, version INTEGER, title TEXT, author TEXT)")
    # An interrupted rebuild left the version 0. Articles that were deleted lose their words here.
    held = "FROM search_old_words words CROSS JOIN search_documents held CROSS JOIN articles"
    held += " WHERE held.id = words.rowid AND articles.id = held.id"
    op.execute(f"""
        INSERT INTO search_texts
        SELECT held.id, coalesce(nullif(held.version, 0), articles.version), words.title, words.author {held}
    """)
    op.execute(f"""
        INSERT INTO search_words (rowid, title, author, body)
        SELECT held.id, words.title, words.author, words.body {held}
    """)
    op.execute("DROP TABLE search_old_words")
    op.execute("ALTER TABLE search_documents DROP COLUMN version")
    op.execute("""
        CREATE TABLE search_deleted_bodies (
            article_id INTEGER NOT NULL, version INTEGER NOT NULL, body NOT NULL,
            PRIMARY KEY (article_id, version)
        )
    """)
    op.execute("""
        CREATE TRIGGER search_keep_deleted_body AFTER DELETE ON versions
        WHEN old.article_id IN (SELECT id FROM search_documents) BEGIN
            INSERT OR REPLACE INTO search_deleted_bodies VALUES (old.article_id, old.version, old.body);
        END
    """)
