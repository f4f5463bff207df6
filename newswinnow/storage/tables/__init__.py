"""Every table. A subject's tables have a module here, and only that subject's store writes to them.

A change to a table needs a migration.
"""

from newswinnow.storage.tables.account_tables import (
    api_tokens,
    generated_secrets,
    last_edits,
    sessions,
    sign_in_attempts,
    users,
)
from newswinnow.storage.tables.alert_tables import alerts, beat_members, destinations, searches, troubles
from newswinnow.storage.tables.article_tables import (
    archive_imports,
    articles,
    calibrations,
    claim_markup,
    snapshots,
    verdicts,
    versions,
)
from newswinnow.storage.tables.clock_tables import clock
from newswinnow.storage.tables.columns import metadata
from newswinnow.storage.tables.factcheck_tables import (
    factcheck_appearances,
    factchecks,
    rating_mappings,
    settled_pages,
    subscriptions,
)
from newswinnow.storage.tables.job_tables import calls, jobs, workers
from newswinnow.storage.tables.match_tables import (
    article_vectors,
    claim_vectors,
    match_decisions,
    matches,
    similar_articles,
    vector_serials,
)
from newswinnow.storage.tables.report_tables import counted_articles, source_days, status_totals
from newswinnow.storage.tables.review_tables import actions, openings, triggers
from newswinnow.storage.tables.search_tables import indexed_fields
from newswinnow.storage.tables.source_tables import hosts, links, lists, previews, runs, sources
from newswinnow.storage.tables.story_tables import backdated_articles, bands, stories, story_outlets

__all__ = [
    "actions",
    "alerts",
    "api_tokens",
    "archive_imports",
    "article_vectors",
    "articles",
    "backdated_articles",
    "bands",
    "beat_members",
    "calibrations",
    "calls",
    "claim_markup",
    "claim_vectors",
    "clock",
    "counted_articles",
    "destinations",
    "factcheck_appearances",
    "factchecks",
    "generated_secrets",
    "hosts",
    "indexed_fields",
    "jobs",
    "last_edits",
    "links",
    "lists",
    "match_decisions",
    "matches",
    "metadata",
    "openings",
    "previews",
    "rating_mappings",
    "runs",
    "searches",
    "sessions",
    "settled_pages",
    "sign_in_attempts",
    "similar_articles",
    "snapshots",
    "source_days",
    "sources",
    "status_totals",
    "stories",
    "story_outlets",
    "subscriptions",
    "triggers",
    "troubles",
    "users",
    "vector_serials",
    "verdicts",
    "versions",
    "workers",
]
