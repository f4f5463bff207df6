"""Which event causes which job. The order of the stages is the table `JOBS`, read from the top."""

from collections.abc import Collection, Mapping
from enum import Enum, StrEnum, auto
from typing import Self

from newswinnow.jobs.job import Priority
from newswinnow.jobs.store import leases
from newswinnow.storage.database import Connection


class JobKind(StrEnum):
    """Each kind has its `work` in an operator's words, and a `subject`: what a job holds the id of."""

    work: str
    subject: str

    def __new__(cls, name: str, work: str, subject: str) -> Self:
        kind = str.__new__(cls, name)
        kind._value_, kind.work, kind.subject = name, work, subject
        return kind

    HARVEST = "harvest", "Crawling", "source"
    SCORE = "score", "Scoring", "article"
    SCORE_TEXTS = "score_texts", "Scoring for the API", "request"
    MATCH = "match", "Matching with fact-checks", "article"
    FACTCHECK = "factcheck", "Taking in fact-checks", "fact-check"
    FETCH_TIP = "fetch_tip", "Fetching tips", "request"
    LOOK_UP = "look_up", "Looking up tips", "request"
    INDEX = "index", "Indexing", "article"
    STORY = "story", "Grouping reprints", "article"
    ALERT = "alert", "Finding alerts", "article"
    NOTIFY = "notify", "Sending alerts", "destination"
    MARKUP = "markup", "Reading ClaimReview", "source"
    SUBSCRIPTION = "subscription", "Importing fact-checks", "subscription"
    PREVIEW = "preview", "Previewing", "preview"


class Event(Enum):
    SOURCE_DUE = auto()
    VERSION_STORED = auto()  # a new article, or an edit
    VERDICT_STORED = auto()
    ARTICLE_CHANGED = auto()  # in anything that a search can see, or deleted
    ARTICLE_JUDGED = auto()  # its story has taken in its verdict or a review
    ARTICLE_REMOVED = auto()  # its page was taken down
    MARKUP_DUE = auto()  # a source served ClaimReview, or became a fact-checker
    SUBSCRIPTION_DUE = auto()
    FACTCHECK_CHANGED = auto()  # a fact-check is new, changed, sorted anew or withdrawn
    LOOK_BACK_MATCHED = auto()  # a stored article matched a new fact-check, so more may
    MATCHES_CHANGED = auto()  # an article's, or what they count as
    ALERT_DUE = auto()
    VERDICT_OUTDATED = auto()
    MATCHES_OUTDATED = auto()
    CLAIM_OUTDATED = auto()
    INDEX_OUTDATED = auto()
    TEXTS_SENT = auto()
    TIP_SENT = auto()  # as an address
    TIP_READ = auto()  # its text is at hand
    PREVIEW_ASKED = auto()


# The story job ends by changing its articles, so a version or a verdict is indexed once, with its story.
JOBS: dict[Event, tuple[JobKind, ...]] = {
    Event.SOURCE_DUE: (JobKind.HARVEST,),
    Event.VERSION_STORED: (JobKind.SCORE, JobKind.MATCH, JobKind.STORY),
    Event.VERDICT_STORED: (JobKind.STORY,),
    Event.ARTICLE_CHANGED: (JobKind.INDEX,),
    Event.ARTICLE_JUDGED: (JobKind.ALERT,),
    Event.ARTICLE_REMOVED: (JobKind.ALERT,),
    Event.MARKUP_DUE: (JobKind.MARKUP,),
    Event.SUBSCRIPTION_DUE: (JobKind.SUBSCRIPTION,),
    Event.FACTCHECK_CHANGED: (JobKind.FACTCHECK,),
    Event.LOOK_BACK_MATCHED: (JobKind.FACTCHECK,),
    Event.MATCHES_CHANGED: (JobKind.STORY,),
    Event.ALERT_DUE: (JobKind.NOTIFY,),
    Event.VERDICT_OUTDATED: (JobKind.SCORE,),
    Event.MATCHES_OUTDATED: (JobKind.MATCH,),
    Event.CLAIM_OUTDATED: (JobKind.FACTCHECK,),
    Event.INDEX_OUTDATED: (JobKind.INDEX,),
    Event.TEXTS_SENT: (JobKind.SCORE_TEXTS,),
    Event.TIP_SENT: (JobKind.FETCH_TIP,),
    Event.TIP_READ: (JobKind.LOOK_UP,),
    Event.PREVIEW_ASKED: (JobKind.PREVIEW,),
}


def announce(
    connection: Connection,
    event: Event,
    subjects: Collection[int],
    priority: int = Priority.NEW,
    lanes: Mapping[int, str] | None = None,
) -> None:
    """Ask for the jobs that an event causes, in the transaction in which it happens."""
    for kind in JOBS[event]:
        leases.enqueue(connection, kind, subjects, priority, lanes)
