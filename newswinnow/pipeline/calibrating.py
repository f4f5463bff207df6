"""`calibrate`: setting a language's threshold from stored articles that the desk trusts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from detector.scoring.verdict import FEWEST_TO_CALIBRATE
from harvester.article import PageKind
from newswinnow.articles.scoring import calibrated, open_detector
from newswinnow.articles.store import calibrations
from newswinnow.errors import InvalidInput
from newswinnow.installation import Installation
from newswinnow.labels import Label
from newswinnow.pipeline.rescoring import Rescoring, require_same_model

_MOST_HITS = 5_000
# Older articles have left the queue, and scoring an archive again takes days.
RESCORED_DAYS = 30


@dataclass(frozen=True, slots=True)
class ThresholdChange:
    """How many of a language's trusted articles are flagged. `before` is None if it was not scored."""

    language: str
    trusted: int
    before: int | None
    after: int


@dataclass(frozen=True, slots=True)
class CalibratedLanguage:
    """A stored calibration. It is `in_use` unless it was made with another model."""

    language: str
    trusted: int
    query: str
    made_at: datetime
    in_use: bool


def calibrate(
    installation: Installation, query: str, progress: Callable[[str, int, int], object]
) -> list[ThresholdChange]:
    """Store a calibration for each language of which the query finds enough articles."""
    texts = list(_trusted_texts(installation, query))
    if len(texts) < FEWEST_TO_CALIBRATE:
        raise InvalidInput(
            f"The query finds {len(texts)} whole articles, not counting reprints, and a language needs "
            f"{FEWEST_TO_CALIBRATE}: add sources that you trust, or days."
        )
    detector = calibrated(open_detector(installation.settings), installation.database)
    require_same_model(installation, detector.version)
    if not (made := detector.calibrate(texts, progress)):
        raise InvalidInput(
            f"The {len(texts)} articles do not include {FEWEST_TO_CALIBRATE} in one language that are long "
            f"enough, and that the model {detector.version} can read: add more."
        )
    with installation.database.write() as connection:
        for calibration in made:
            calibrations.save(connection, calibration, query)
    before = [detector.flags_among(each) for each in made]
    detector.use_calibrations(made)
    return [
        ThresholdChange(each.language, len(each.log_odds), earlier, detector.flags_among(each) or 0)
        for each, earlier in zip(made, before, strict=True)
    ]


def reset(installation: Installation, language: str) -> None:
    """Give a language back the model's own threshold, or switch it off if the model has none."""
    require_same_model(installation, open_detector(installation.settings).version)
    with installation.database.write() as connection:
        if not calibrations.remove(connection, [language]):
            raise InvalidInput(
                f"The language {language!r} is not calibrated: calibrate --list shows which are."
            )


def calibrated_languages(installation: Installation) -> list[CalibratedLanguage]:
    with installation.database.read() as connection:
        stored = calibrations.load(connection)
    detector = open_detector(installation.settings)
    return [
        CalibratedLanguage(each.language, len(each.log_odds), each.query, each.made_at, detector.fits(each))
        for each in stored
    ]


def rescore_recent(installation: Installation, languages: Sequence[str]) -> Rescoring:
    """Queue the recent articles in these languages, to be judged by their new thresholds."""
    either = " OR ".join(f"language:{language}" for language in languages)
    return Rescoring(installation, query=installation.finder.parse(f"({either}) seen:{RESCORED_DAYS}d"))


def _trusted_texts(installation: Installation, query: str) -> Iterator[str]:
    """Yield a whole text for each story among the newest hits, unless a review speaks against it."""
    seen = set()
    for article in installation.finder.every(installation.finder.parse(query), limit=_MOST_HITS):
        story = article.story_id or -article.id
        doubted = article.review in (Label.MISLEADING, Label.SATIRE)
        if article.kind == PageKind.ARTICLE and not doubted and story not in seen:
            seen.add(story)
            yield article.body
