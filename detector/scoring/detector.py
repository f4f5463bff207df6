"""Texts in, verdicts out. Each text goes to the model that reads its language."""

import hashlib
import logging
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

import numpy as np
import torch
from cachetools import LRUCache, TTLCache
from scipy.special import expit

from detector.errors import DetectorError
from detector.scoring.calibration import DEFAULT_FALSE_ALARM_RATE, FEWEST_TO_CALIBRATE, threshold_for
from detector.scoring.cascade import Cascade, Passages
from detector.scoring.explanation import explain, placed
from detector.scoring.folder import SHIPPED, load_model
from detector.scoring.verdict import Calibration, Status, Verdict
from detector.text.languages import language_of
from detector.text.passages import CleanedPassage, split_passages

log = logging.getLogger(__name__)

_TEXTS_AT_ONCE = 128
_REMEMBERED_TEXTS = 20_000
_SECONDS_BETWEEN_DOWNLOADS = 600


class Detector:
    """A model ready to score. `threshold` is the score above which it flags a text, in every language."""

    def __init__(
        self,
        folder: Path | None = None,
        *,
        device: str = "auto",
        encoders: Path | None = None,
        false_alarm_rate: float | None = None,
        every_stage: bool = False,
        precision: torch.dtype | None = None,
    ) -> None:
        """Read a model folder, and leave each encoder until a text needs it."""
        self._rate = rate = DEFAULT_FALSE_ALARM_RATE if false_alarm_rate is None else false_alarm_rate
        if not 0 < rate < 1:
            raise DetectorError(f"The false-alarm rate must lie between 0 and 1, such as 0.02, not {rate}.")
        self._model, self.folder_version = load_model(Path(folder or SHIPPED))
        self._cascades = {
            model.name: Cascade(model, device, encoders and Path(encoders), precision)
            for model in (self._model, *self._model.companions)
        }
        self._shown_threshold = self._model.threshold(rate)
        self.threshold = float(expit(self._shown_threshold))
        self._every_stage = every_stage
        self._recent: LRUCache[bytes, Verdict] = LRUCache(_REMEMBERED_TEXTS)
        self._unavailable: TTLCache[str, bool] = TTLCache(len(self._cascades), _SECONDS_BETWEEN_DOWNLOADS)
        self._lock = threading.Lock()
        self.version = ""
        self.use_calibrations([])

    @classmethod
    def load(
        cls,
        folder: Path | None = None,
        *,
        device: str = "auto",
        encoders: Path | None = None,
        false_alarm_rate: float | None = None,
        every_stage: bool = False,
    ) -> Self:
        """Load a model folder, by default the shipped one, and download its encoders if need be.

        `encoders` is a folder to take them from instead: a checkpoint, or a folder of checkpoints by name.
        `false_alarm_rate` is the share of credible texts to flag. `every_stage` clears no text early.
        """
        detector = cls(
            folder,
            device=device,
            encoders=encoders,
            false_alarm_rate=false_alarm_rate,
            every_stage=every_stage,
        )
        detector._cascades[detector._model.name].encoders  # noqa: B018
        return detector

    @property
    def languages(self) -> list[str]:
        """The languages that it scores."""
        return sorted(self._thresholds)

    def score(self, texts: Sequence[str]) -> list[Verdict]:
        """Return a verdict for each text, in order."""
        if isinstance(texts, str):
            raise TypeError("score takes a list of texts, not one text.")
        batches = (texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts), _TEXTS_AT_ONCE))
        verdicts = []
        # The next batch is cleaned while a device works on this one.
        with ThreadPoolExecutor(1) as cleaner:
            for batch in cleaner.map(lambda batch: list(map(split_passages, batch)), batches):
                with self._lock:
                    verdicts += self._score(batch)
        return verdicts

    def calibrate(self, trusted: Iterable[str]) -> list[Calibration]:
        """Return how the model scores trusted texts, for each language in which it can read enough of them.

        A model with a companion also tries languages that it was not measured on.
        """
        by_language = defaultdict(list)
        for text in dict.fromkeys(_cleaned(split_passages(text)) for text in trusted):
            language, status = self._route(text, any_language=bool(self._model.companions))
            if status is Status.SCORED:
                by_language[language].append(text)
        calibrations = []
        for language, texts in sorted(by_language.items()):
            if len(texts) >= FEWEST_TO_CALIBRATE:
                cascade = self._cascade_for(language)
                with self._lock:
                    found = tuple(float(cascade.assess([text])[0].log_odds[0]) for text in texts)
                calibrations.append(Calibration(language, self.folder_version, found))
        return calibrations

    def use_calibrations(self, calibrations: Iterable[Calibration]) -> None:
        """Set thresholds from the calibrations that were made with this model, and change `version`."""
        own = {
            each.language: threshold_for(np.array(each.log_odds), self._rate)
            for each in calibrations
            if each.model == self.folder_version
        }
        digest = hashlib.sha256(repr(sorted(own.items())).encode()).hexdigest()[:4]
        version = f"{self.folder_version}-{digest}" if own else self.folder_version
        with self._lock:
            if version != self.version:
                measured = {
                    language: self._model.reader_of(language).threshold(self._rate, language)
                    for language in self._model.languages
                }
                self.version, self._thresholds = version, measured | own
                self._recent.clear()

    def _score(self, texts: list[list[CleanedPassage]]) -> list[Verdict]:
        cleaned = list(map(_cleaned, texts))
        keys = [hashlib.sha256("\n".join(passages).encode()).digest() for passages in cleaned]
        found = {key: self._recent[key] for key in keys if key in self._recent}
        new: defaultdict[str, dict[bytes, Passages]] = defaultdict(dict)
        for key, passages in dict(zip(keys, cleaned, strict=True)).items():
            if key not in found:
                language, status = self._route(passages)
                if status is not Status.SCORED:
                    found[key] = Verdict(status, self.version)
                elif self._can_load(cascade := self._cascade_for(language)):
                    new[language][key] = passages
                else:  # Under another model's name, the text counts as not yet scored by this one.
                    found[key] = Verdict(Status.UNSUPPORTED_LANGUAGE, f"{cascade.model.name}-unavailable")
        for language, own in new.items():
            judged = dict(zip(own, self._judge(list(own.values()), language), strict=True))
            self._recent.update(judged)
            found |= judged
        return [placed(found[key], text) for key, text in zip(keys, texts, strict=True)]

    def _route(self, passages: Passages, any_language: bool = False) -> tuple[str, Status]:
        text = " ".join(passages)
        language = language_of(text, expected=self._thresholds)
        scope = self._model.reader_of(language).scope
        return language, scope.status(text, in_language=any_language or language in self._thresholds)

    def _cascade_for(self, language: str) -> Cascade:
        return self._cascades[self._model.reader_of(language).name]

    def _can_load(self, cascade: Cascade) -> bool:
        """Return whether the encoders are at hand. A companion that lacks them holds up no other language."""
        if cascade.model is not self._model and cascade.model.name not in self._unavailable:
            try:
                cascade.encoders  # noqa: B018
            except DetectorError as error:
                log.warning("%s Texts that need it stay unscored.", error)
                self._unavailable[cascade.model.name] = True
        return cascade.model.name not in self._unavailable

    def _judge(self, texts: list[Passages], language: str) -> list[Verdict]:
        cascade, threshold = self._cascade_for(language), self._thresholds[language]
        gate = -np.inf if self._every_stage else cascade.model.gate(threshold)
        # Each language's scores are shifted so that its threshold is the one shown, and one queue ranks all.
        shift = self._shown_threshold - threshold
        return [
            explain(cascade.model, self.version, each, threshold, shift)
            for each in cascade.assess(texts, gate)
        ]


def _cleaned(text: list[CleanedPassage]) -> Passages:
    return tuple(passage.text for passage in text)
