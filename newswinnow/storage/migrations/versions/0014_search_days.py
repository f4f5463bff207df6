"""Let a search of a recent period in SQLite's index pass over the articles before it."""

from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute("CREATE TABLE search_days (day INTEGER PRIMARY KEY, first_id INTEGER NOT NULL)")
        op.execute("""
            INSERT INTO search_days SELECT max(day, seen / 86400), min(id) FROM search_documents GROUP BY 1
        """)
