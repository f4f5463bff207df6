"""The registry of search fields. One entry serves the parser, both indexes, the facets and the help.

A field's values come from a function in `store`. The indexes need no migration for a new entry: the scheduler
has the articles that have a value indexed again.
"""

from detector import Status
from newswinnow.articles.store.articles import PENDING
from newswinnow.labels import Label
from newswinnow.search import store
from newswinnow.search.field_kinds import (
    FlagField,
    KeywordField,
    MomentField,
    ScoreField,
    SearchField,
    SourceField,
    StoryField,
    TextField,
)
from newswinnow.search.links import typed_domain, typed_link_key

# The help and the facets keep this order.
_REGISTRY: list[SearchField] = [
    TextField(
        "title", "election", "In the headline, or one that was edited away", values=store.former_titles
    ),
    TextField("author", "smith", "Among the authors"),
    TextField("body", "flood", "In the text"),
    MomentField("seen", "7d", "Stored in the last 7 days"),
    MomentField("published", "2026-01..2026-03", "A day, month or year, or a range of them"),
    MomentField("date", "2026-03-31", "Published then, or else first seen then", facet="Published"),
    ScoreField("score", ">0.8", "By priority; also 0.5..0.8"),
    FlagField("flagged", "true", "Flagged for review", facet="Priority", yes="Flagged", no="Not flagged"),
    FlagField(
        "debunked",
        "true",
        "Repeats a debunked or watched claim",
        values=store.debunks,
        facet="Fact-checks",
        yes="Repeats a debunked claim",
    ),
    KeywordField("review", "misleading", "As the desk marked it", facet="Review", choices=tuple(Label)),
    FlagField("dismissed", "true", "Taken out of the queue without a review", values=store.dismissals),
    KeywordField(
        "assignee", "smith", "Assigned to that user", values=store.assignees, names=store.user_names
    ),
    SourceField("source", "gazette", "By name or host", facet="Source", names=store.source_names),
    SourceField("list", '"Local papers"', "From the sources of a list", facet="List", names=store.list_names),
    SourceField("tag", "health", "From the sources with a tag", names=store.tag_names),
    SourceField("role", "unreliable", "From the sources with a role", names=store.role_names),
    KeywordField("type", "satire", "What it resembles", facet="Resembles"),
    KeywordField("domain", "health", "Its subject, to the model", facet="Subject domain"),
    KeywordField("language", "en", "By two-letter code", facet="Language", is_code=True),
    KeywordField("status", "too_short", "Whether it was scored", facet="Status", choices=(*Status, PENDING)),
    FlagField("removed", "true", "Its page was taken down", values=store.removals),
    KeywordField(
        "links", "example.org", "Links to that site", values=store.linked_sites, normalize=typed_domain
    ),
    KeywordField(
        "cites",
        "example.org/report",
        "Links to that page",
        values=store.linked_addresses,
        normalize=typed_link_key,
    ),
    KeywordField(
        "factcheck",
        "7",
        "Matches that fact-check, whatever its stance",
        values=store.matched_factchecks,
        normalize=int,
    ),
    KeywordField(
        "repeats", "7", "Repeats that fact-check's claim", values=store.repeated_factchecks, normalize=int
    ),
    StoryField("story", "42", "An article with its reprints"),
]

FIELDS = {field.name: field for field in _REGISTRY}
FACETS = {name: field for name, field in FIELDS.items() if field.facet}
KEYWORD_FIELDS = {name: field for name, field in FIELDS.items() if isinstance(field, KeywordField)}
