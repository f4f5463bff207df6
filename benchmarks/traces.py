"""What crawling, matching and alerting would have left beside made-up articles, written in SQLite's SQL.

The rows are as many as real ones. Vectors, snapshots and the keys of reprints are random bytes.
"""

import random

import zstandard
from sqlalchemy import text

from detector.claims import VECTORS
from newswinnow.accounts import users
from newswinnow.alerts import searches
from newswinnow.installation import Installation
from newswinnow.moments import now
from newswinnow.search.fields import FIELDS
from newswinnow.search.store import record_fields_indexed
from newswinnow.sources.store import runs
from newswinnow.stories.likeness import BANDS

SEARCHES = ("flagged:true", "debunked:true", "w7000")
SNAPSHOT_BYTES = 20_000


def _counting(up_to: str) -> str:
    return f"WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < {up_to})"


_KEPT = """
    UPDATE articles SET kept_since = seen, recheck_at = :now + 3600 + abs(random() % (14 * 86400))
    WHERE id IN (SELECT article_id FROM verdicts WHERE flagged UNION SELECT article_id FROM matches)
"""
# Every article has its link, and every fourth a second one, which was ruled out.
_LINKS = """
    INSERT INTO links (key, source_id, url, found_at, listed_at, backfill, followed, outcome, attempts, reads,
        fetched_at, article_id)
    SELECT iif(own, key, lower(hex(randomblob(16)))), source_id, iif(own, url, url || '/video'), seen, seen,
        0, 0, iif(own, 'article', 'excluded'), 0, own, iif(own, seen, NULL), iif(own, id, NULL)
    FROM articles CROSS JOIN (SELECT 1 AS own UNION ALL SELECT 0) WHERE own OR id % 4 = 0
"""
_RUNS = f"""
    {_counting(str(runs.KEPT))}
    INSERT INTO runs (source_id, started_at, finished_at, found, outcomes)
    SELECT id, :now - ({runs.KEPT + 1} - n) * 900, :now - ({runs.KEPT + 1} - n) * 900 + 1, 0, '{{}}'
    FROM counted CROSS JOIN sources
"""
_SNAPSHOTS = f"""
    INSERT INTO snapshots (source_id, article_id, version, held_since, url, status, reason, headers,
        served_at, size, sha256, body)
    SELECT source_id, id, 1, iif(kept_since IS NULL, seen, NULL), url, 200, 'OK', '[]', seen,
        {SNAPSHOT_BYTES}, key || key, :page
    FROM articles WHERE kept_since IS NOT NULL OR seen > :now - :snapshots_kept
"""
# The keys go in ascending, which is ten times as fast as in random order.
_KEYS = f"(SELECT count(*) * {BANDS} FROM stories)"
_BANDS = f"""
    {_counting(_KEYS)}
    INSERT INTO bands
    SELECT (n - 1 - {_KEYS} / 2) * (9223372036854775807 / {_KEYS} * 2) + abs(random() % 1000000000),
        1 + abs(random() % (SELECT max(id) FROM articles))
    FROM counted
"""
# That fills every page, so that each later key would split one. A tree that has grown has room in its pages.
_MAKE_ROOM = "DELETE FROM bands WHERE key % 10 = 0"
_ARTICLE_VECTORS = """
    INSERT INTO article_vectors (article_id, version, seen, serial, compared, encoder, vector)
    SELECT id, 1, seen, 1 + id, 1, :encoder, randomblob(384) FROM articles
"""
_CLAIM_VECTORS = """
    INSERT INTO claim_vectors (factcheck_id, changed_at, fingerprint, serial, encoder, vector)
    SELECT id, changed_at, key, 1, :encoder, randomblob(384) FROM factchecks
"""
_SERIALS = "INSERT OR REPLACE INTO vector_serials SELECT 1, max(serial), 1 FROM article_vectors"
_SIMILAR = """
    INSERT INTO similar_articles
    SELECT id, id - 1 - abs(random() % min(id - 1, 20000)), 0.8 FROM articles WHERE id % 3 = 0
"""
_ALERTS = """
    INSERT INTO alerts (search_id, topic, article_id, found_at, sent_to)
    SELECT search_id, topic, min(id), min(seen), '["a recipient"]'
    FROM (
        SELECT :flagged AS search_id, 'story ' || id AS topic, article_id AS id FROM stories WHERE flagged
        UNION ALL
        SELECT :debunked, 'claim ' || factcheck_id || ' ' || source_id, article_id FROM matches
        UNION ALL
        SELECT :word, 'story ' || story_id, id
        FROM articles WHERE id IN (SELECT rowid FROM search_words WHERE search_words MATCH 'w7000')
    ) JOIN articles USING (id)
    GROUP BY search_id, topic ORDER BY min(id)
"""
_JOBS = """
    INSERT INTO jobs (kind, subject, priority, state, again, attempts, ended_at)
    SELECT value, articles.id, 0, 'done', 0, 0, seen
    FROM articles CROSS JOIN json_each('["score", "match", "story", "index", "alert"]')
    WHERE seen > :now - 86400
"""
_STATEMENTS = (
    "DELETE FROM jobs",
    _KEPT,
    _LINKS,
    _RUNS,
    _SNAPSHOTS,
    "DROP INDEX ix_bands_article_id",
    _BANDS,
    _MAKE_ROOM,
    "CREATE INDEX ix_bands_article_id ON bands (article_id)",
    _ARTICLE_VECTORS,
    _CLAIM_VECTORS,
    _SERIALS,
    _SIMILAR,
    _ALERTS,
    _JOBS,
)


def add_traces(installation: Installation) -> None:
    with installation.database.write() as connection:  # or the scheduler would index them all again
        record_fields_indexed(connection, FIELDS)
    owner = users.every(installation.database)[0].id
    flagged, debunked, word = (searches.save(installation, owner, each, each).id for each in SEARCHES)
    values = {
        "now": now().timestamp(),
        "page": zstandard.compress(random.Random(0).randbytes(SNAPSHOT_BYTES)),
        "snapshots_kept": installation.settings.keep_snapshots.total_seconds(),
        "encoder": VECTORS,
        "flagged": flagged,
        "debunked": debunked,
        "word": word,
    }
    for statement in _STATEMENTS:
        with installation.database.write() as connection:
            connection.execute(text(statement), values)
