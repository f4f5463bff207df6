"""Making the desk's reviews a new domain of the model, and comparing the result with the model in use."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from detector import Calibration
from detector.corpora import CREDIBLE, MISLEADING, Corpus, Example
from detector.corpora.corpus import fingerprint
from newswinnow.articles.scoring import load_detector
from newswinnow.articles.store import calibrations
from newswinnow.errors import InvalidInput
from newswinnow.installation import Installation
from newswinnow.reviews.store.reviewed_texts import ReviewedText, reviewed_texts
from newswinnow.storage.keys import digest

if TYPE_CHECKING:
    from detector import Detector

ASIDE_ONE_IN = 4
FEWEST = 5  # of each label, to learn from and again to keep aside
_RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Trial:
    """One model on the stories kept aside: how many of each label it flags, and how well it ranks them."""

    model: str
    misleading_flagged: int
    credible_flagged: int
    auc: float


@dataclass(frozen=True, slots=True)
class Comparison:
    """`gain` is the 95% interval of the new AUC less the current one, by a paired bootstrap.

    `to_calibrate` has the languages whose calibration does not carry over to the new model.
    """

    learned: int
    misleading: int
    credible: int
    current: Trial
    new: Trial
    gain: tuple[float, float]
    to_calibrate: list[str]


def is_kept_aside(story_id: int) -> bool:
    """Return whether a story is for testing. It is so in every run, so no earlier model has learned it."""
    return int(digest(str(story_id)), 16) % ASIDE_ONE_IN == 0


def learn(
    installation: Installation, out: Path, name: str, progress: Callable[[str, int, int], None] | None = None
) -> Comparison:
    """Write the new model to `out`. The installation goes on with the one that it has."""
    settings = installation.settings
    if settings.model and out.resolve() == settings.model.resolve():
        raise InvalidInput(f"{out} holds the model in use: choose a new folder.")
    texts = {fingerprint(each.text): each for each in reviewed_texts(installation.database, scored_only=True)}
    aside = [each for each in texts.values() if is_kept_aside(each.story)]
    lessons = [each for each in texts.values() if not is_kept_aside(each.story)]
    _require_enough(lessons, aside)

    from detector.training import add_domain

    corpus = Corpus(name, [Example(each.text, each.label, each.publisher) for each in lessons])
    add_domain(
        corpus,
        out,
        base=settings.model,
        reviewed=True,
        device=settings.device,
        encoders=settings.encoders,
        progress=progress,
    )

    misleading = np.array([each.label == MISLEADING for each in aside])
    with installation.database.read() as connection:
        stored = calibrations.load(connection)
    detector = load_detector(settings)
    in_use = list(filter(detector.fits, stored))
    current, old_wins = _try(detector, in_use, aside, misleading)
    detector = load_detector(settings.model_copy(update={"model": out}))
    lapsed = [each for each in in_use if not detector.fits(each)]
    # Until those languages are calibrated again, their old calibrations give the nearest thresholds.
    new, new_wins = _try(detector, list(map(detector.adopted, in_use)), aside, misleading)
    return Comparison(
        len(lessons),
        int(misleading.sum()),
        int((~misleading).sum()),
        current,
        new,
        _interval(new_wins - old_wins),
        [each.language for each in lapsed],
    )


def _require_enough(lessons: Sequence[ReviewedText], aside: Sequence[ReviewedText]) -> None:
    learned, kept = (Counter(each.label for each in part) for part in (lessons, aside))
    for label in (MISLEADING, CREDIBLE):
        if min(learned[label], kept[label]) < FEWEST:
            raise InvalidInput(
                f"The stories reviewed as {label} give {learned[label]} to learn from and {kept[label]} to "
                f"keep aside, and it takes {FEWEST} of each: review more first."
            )


def _try(
    detector: "Detector", own: Sequence[Calibration], aside: Sequence[ReviewedText], misleading: np.ndarray
) -> tuple[Trial, np.ndarray]:
    """Return a trial and, for each pair of a misleading and a credible text, whether it is ranked rightly."""
    detector.use_calibrations(own)
    verdicts = detector.score([each.text for each in aside])
    scores = np.array([verdict.score or 0 for verdict in verdicts])
    flagged = np.array([verdict.flagged for verdict in verdicts])
    wins = (np.sign(scores[misleading, None] - scores[~misleading]) + 1) / 2
    caught, false_alarms = (int(flagged[rows].sum()) for rows in (misleading, ~misleading))
    return Trial(detector.version, caught, false_alarms, float(wins.mean())), wins


def _interval(gains: np.ndarray) -> tuple[float, float]:
    """Return the 95% interval of the mean gain, from resampling the misleading and the credible texts."""
    from scipy.stats import bootstrap

    def mean_gain(rows: np.ndarray, columns: np.ndarray) -> float:
        return gains[rows][:, columns].mean()

    samples = [np.arange(size) for size in gains.shape]
    found = bootstrap(samples, mean_gain, n_resamples=_RESAMPLES, method="percentile", random_state=0)
    return float(found.confidence_interval.low), float(found.confidence_interval.high)
