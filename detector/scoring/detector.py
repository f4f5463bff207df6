"""Texts in, verdicts out. Each text goes to the model that reads its language."""

import logging
import multiprocessing
import signal
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Self

import numpy as np
import torch
from cachetools import LRUCache, TTLCache
from scipy.special import expit

from detector.errors import DetectorError, DeviceFailure
from detector.scoring.calibration import DEFAULT_FALSE_ALARM_RATE, threshold_for_few
from detector.scoring.cascade import Cascade
from detector.scoring.explanation import explain, placed
from detector.scoring.folder import load_model
from detector.scoring.preparation import PreparedText, prepare, prepare_fully
from detector.scoring.verdict import FEWEST_TO_CALIBRATE, Calibration, Status, Verdict
from detector.shipped import SHIPPED
from detector.text.languages import likeliest

log = logging.getLogger(__name__)

_TEXTS_AT_ONCE = 128
_REMEMBERED_TEXTS = 20_000
_SECONDS_BETWEEN_DOWNLOADS = 600
_MOST_TO_CALIBRATE = 500
_CALIBRATED_AT_ONCE = 10


class Detector:
    """A model ready to score. `threshold` is the score above which it flags a text, in every language."""

    def __init__(
        self,
        folder: Path | str | None = None,
        *,
        device: str = "auto",
        encoders: Path | None = None,
        false_alarm_rate: float | None = None,
        every_stage: bool = False,
        cleaners: int = 0,
        precision: torch.dtype | None = None,
    ) -> None:
        """Read a model folder, and leave each encoder until a text needs it."""
        self._rate = rate = DEFAULT_FALSE_ALARM_RATE if false_alarm_rate is None else false_alarm_rate
        if not 0 < rate < 1:
            raise DetectorError(f"The false-alarm rate must lie between 0 and 1, such as 0.02, not {rate}.")
        self._model = model = load_model(Path(folder or SHIPPED))
        self.version = model.version
        self._cascades = {
            each.name: Cascade(each, device, encoders and Path(encoders), precision)
            for each in (model, *model.companions)
        }
        self._shown_threshold = model.threshold(rate)
        self.threshold = float(expit(self._shown_threshold))
        self._measured = {code: model.reader_of(code).threshold(rate, code) for code in model.languages}
        self._thresholds = self._measured
        self._every_stage, self._cleaners = every_stage, cleaners
        self._recent: LRUCache[bytes, Verdict] = LRUCache(_REMEMBERED_TEXTS)
        self._unavailable: TTLCache[str, bool] = TTLCache(len(self._cascades), _SECONDS_BETWEEN_DOWNLOADS)
        self._lock = threading.Lock()

    @classmethod
    def load(
        cls,
        folder: Path | str | None = None,
        *,
        device: str = "auto",
        encoders: Path | None = None,
        false_alarm_rate: float | None = None,
        every_stage: bool = False,
        cleaners: int = 0,
    ) -> Self:
        """Load a model folder, `"large"`, or by default the shipped one. Encoders are downloaded if need be.

        `encoders` is a folder to take them from instead: a checkpoint, or a folder of checkpoints by name.
        `false_alarm_rate` is the share of credible texts to flag. `every_stage` clears no text early.
        `cleaners` is a number of processes that prepare texts, so that a GPU need not wait for them.
        """
        return cls(
            folder,
            device=device,
            encoders=encoders,
            false_alarm_rate=false_alarm_rate,
            every_stage=every_stage,
            cleaners=cleaners,
        ).load_encoders()

    def load_encoders(self) -> Self:
        """Load the main model's encoders now. A companion's wait for the first text that needs them."""
        self._cascades[self._model.name].encoders  # noqa: B018
        return self

    @property
    def languages(self) -> list[str]:
        """The languages that it scores."""
        return sorted(self._thresholds)

    def score(self, texts: Sequence[str]) -> list[Verdict]:
        """Return a verdict for each text, in order."""
        if isinstance(texts, str):
            raise TypeError("score takes a list of texts, not one text.")
        verdicts = []
        for batch in self._prepared(texts):
            with self._lock:
                verdicts += self._score(batch)
        return verdicts

    def calibrate(
        self, trusted: Iterable[str], progress: Callable[[str, int, int], object] = lambda *_: None
    ) -> list[Calibration]:
        """Return how the model scores trusted texts, for each language in which it can read enough of them.

        A model with a companion also tries languages that it was not measured on. `progress` hears of a
        language, its texts done and its texts in all.
        """
        by_language: defaultdict[str, dict[bytes, PreparedText]] = defaultdict(dict)
        for text in map(prepare, trusted):
            language, status = self._route(text, any_language=bool(self._model.companions))
            if status is Status.SCORED and len(by_language[language]) < _MOST_TO_CALIBRATE:
                by_language[language][text.key] = text
        calibrations = []
        for language, own in sorted(by_language.items()):
            if len(own) < FEWEST_TO_CALIBRATE:
                continue
            cascade, texts = self._cascade_for(language), iter(own.values())
            log_odds: list[float] = []
            while batch := list(islice(texts, _CALIBRATED_AT_ONCE)):
                with self._lock:
                    log_odds += [float(each.log_odds[0]) for each in cascade.assess(batch)]
                progress(language, len(log_odds), len(own))
            calibrations.append(Calibration(language, cascade.model.version, tuple(log_odds)))
        return calibrations

    def adopted(self, calibration: Calibration) -> Calibration:
        """Return a calibration as if this model had made it, which is fair if the two differ little."""
        return replace(calibration, model=self._model.reader_of(calibration.language).version)

    def fits(self, calibration: Calibration) -> bool:
        """Return whether a calibration was made with the model that reads its language here."""
        return calibration.model == self._model.reader_of(calibration.language).version

    def flags_among(self, calibration: Calibration) -> int | None:
        """Return how many of a calibration's texts are flagged now, or None if their language is off."""
        threshold = self._thresholds.get(calibration.language)
        return None if threshold is None else sum(each > threshold for each in calibration.log_odds)

    def use_calibrations(self, calibrations: Iterable[Calibration]) -> None:
        """Set thresholds from the calibrations that fit, in place of any that were given before."""
        thresholds = self._measured | {
            each.language: threshold_for_few(np.array(each.log_odds), self._rate)
            for each in filter(self.fits, calibrations)
        }
        if thresholds != self._thresholds:
            with self._lock:
                self._thresholds = thresholds
                self._recent.clear()

    def _prepared(self, texts: Sequence[str]) -> Iterator[list[PreparedText]]:
        """Yield the texts in batches. Cleaners, if there are any, work one batch ahead."""
        batches = [texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts), _TEXTS_AT_ONCE)]
        if not self._cleaners or not batches:
            yield from (list(map(prepare, batch)) for batch in batches)
            return
        upcoming = self._pool.map_async(prepare_fully, batches[0])
        for batch in [*batches[1:], []]:
            ready, upcoming = upcoming.get(), self._pool.map_async(prepare_fully, batch)
            yield ready

    @cached_property
    def _pool(self) -> Pool:
        # CUDA does not survive a fork. The cleaners leave Ctrl-C to their parent, and end when it does.
        context = multiprocessing.get_context("spawn")
        return context.Pool(self._cleaners, signal.signal, (signal.SIGINT, signal.SIG_IGN))

    def _score(self, texts: list[PreparedText]) -> list[Verdict]:
        found = {text.key: self._recent[text.key] for text in texts if text.key in self._recent}
        new: defaultdict[str, list[PreparedText]] = defaultdict(list)
        for text in {text.key: text for text in texts if text.key not in found}.values():
            language, status = self._route(text)
            if status is not Status.SCORED:
                found[text.key] = Verdict(status, self.version)
            elif self._can_load(cascade := self._cascade_for(language)):
                new[language].append(text)
            else:  # Under another model's name, the text counts as not yet scored by this one.
                found[text.key] = Verdict(Status.UNSUPPORTED_LANGUAGE, f"{cascade.model.name}-unavailable")
        for language, own in new.items():
            judged = self._judge(own, language)
            self._recent.update(judged)
            found |= judged
        return [placed(found[text.key], text.passages) for text in texts]

    def _route(self, text: PreparedText, any_language: bool = False) -> tuple[str, Status]:
        language = likeliest(text.languages, expected=self._thresholds)
        scope = self._model.reader_of(language).scope
        return language, scope.status(text.words, in_language=any_language or language in self._thresholds)

    def _cascade_for(self, language: str) -> Cascade:
        return self._cascades[self._model.reader_of(language).name]

    def _can_load(self, cascade: Cascade) -> bool:
        """Return whether the encoders are at hand. A companion that lacks them holds up no other language."""
        if cascade.model is not self._model and cascade.model.name not in self._unavailable:
            try:
                cascade.encoders  # noqa: B018
            except DeviceFailure:
                raise
            except DetectorError as error:
                log.error("%s Texts that need it stay unscored.", error)
                self._unavailable[cascade.model.name] = True
        return cascade.model.name not in self._unavailable

    def _judge(self, texts: list[PreparedText], language: str) -> dict[bytes, Verdict]:
        cascade, threshold = self._cascade_for(language), self._thresholds[language]
        gate = -np.inf if self._every_stage else cascade.model.gate(threshold)
        # Each language's scores are shifted so that its threshold is the one shown, and one queue ranks all.
        shift = self._shown_threshold - threshold
        return {
            each.text.key: explain(cascade.model, self.version, each, threshold, shift)
            for each in cascade.assess(texts, gate)
        }
