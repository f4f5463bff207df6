"""Texts in, verdicts out."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit

from detector.errors import DetectorError
from detector.members.ensemble import COMMITTEE, take
from detector.scoring.calibration import DEFAULT_FALSE_ALARM_RATE
from detector.scoring.cascade import Assessment, Cascade, Passages
from detector.scoring.folder import SHIPPED, load_model
from detector.scoring.verdict import Passage, Status, Verdict
from detector.text.passages import CleanedPassage, split_passages

_TEXTS_AT_ONCE = 128
_REMEMBERED_TEXTS = 20_000
_REASONS = 3


class Detector:
    """A model ready to score. `threshold` is the score above which it flags a text."""

    def __init__(
        self,
        cascade: Cascade,
        version: str,
        false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE,
        every_stage: bool = False,
    ) -> None:
        self.version = version
        self._cascade, self._model = cascade, cascade.model
        self._threshold = self._model.threshold(false_alarm_rate)
        self.threshold = float(expit(self._threshold))
        self._gate = -np.inf if every_stage else self._model.gate(false_alarm_rate)
        # Verdicts whose passages are numbered, not yet placed: a reprint has the same ones at other offsets.
        self._recent: OrderedDict[bytes, Verdict] = OrderedDict()
        self._lock = threading.Lock()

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
        rate = DEFAULT_FALSE_ALARM_RATE if false_alarm_rate is None else false_alarm_rate
        if not 0 < rate < 1:
            raise DetectorError(f"The false-alarm rate must lie between 0 and 1, such as 0.02, not {rate}.")
        model, version = load_model(Path(folder or SHIPPED))
        return cls(Cascade(model, device, encoders and Path(encoders)), version, rate, every_stage)

    def score(self, texts: Sequence[str]) -> list[Verdict]:
        """Return a verdict for each text, in order."""
        if isinstance(texts, str):
            raise TypeError("score takes a list of texts, not one text.")
        verdicts = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            with self._lock:
                verdicts += self._score([split_passages(t) for t in texts[start : start + _TEXTS_AT_ONCE]])
        return verdicts

    def _score(self, texts: list[list[CleanedPassage]]) -> list[Verdict]:
        cleaned = [tuple(passage.text for passage in text) for text in texts]
        keys = [hashlib.sha256("\n".join(passages).encode()).digest() for passages in cleaned]
        new: dict[bytes, Passages] = {}
        for key, passages in dict(zip(keys, cleaned, strict=True)).items():
            if key in self._recent:
                self._recent.move_to_end(key)
            elif (status := self._model.scope.status(" ".join(passages))) is Status.SCORED:
                new[key] = passages
            else:
                self._recent[key] = Verdict(status, self.version)
        readings = self._cascade.read(list(new.values()), self._gate)
        self._recent.update(zip(new, map(self._judge, readings), strict=True))
        verdicts = [_place(self._recent[key], text) for key, text in zip(keys, texts, strict=True)]
        while len(self._recent) > _REMEMBERED_TEXTS:
            self._recent.popitem(last=False)
        return verdicts

    def _judge(self, reading: Assessment) -> Verdict:
        members, whole = self._model.members, take(reading.features, np.array([0]))
        log_odds = float(reading.log_odds[0])
        flagged = log_odds > self._threshold
        weights = {}
        if members.committee:
            shares = members.committee.source_probabilities(whole[COMMITTEE])[0]
            weights = dict(zip(members.committee.domains, shares.tolist(), strict=True))
        classes = members.class_probabilities(whole) if flagged or log_odds > 0 else {}
        return Verdict(
            Status.SCORED,
            self.version,
            score=float(expit(log_odds)),
            flagged=flagged,
            domain=max(weights, key=weights.__getitem__, default=None),
            domain_weights=weights,
            type=self._model.type_of({name: float(share[0]) for name, share in classes.items()}),
            stages=self._stages(reading),
            passages=_numbered(log_odds - reading.log_odds[1:]),
        )

    def _stages(self, reading: Assessment) -> dict[str, float]:
        stages = {}
        if self._model.members.committee:
            stages["committee"] = (self._model.first_blend or self._model.blend)(reading.signals)[0]
        if "misrobaerta" in reading.signals:
            stages["misrobaerta"] = (self._model.second_blend or self._model.blend)(reading.signals)[0]
        return {stage: float(expit(log_odds)) for stage, log_odds in stages.items()}


def _numbered(drops: np.ndarray) -> tuple[Passage, ...]:
    """Return the passages without which the score drops, by number, each with its share of all such drops."""
    raising = np.maximum(drops, 0)
    best = [int(number) for number in np.argsort(-raising) if raising[number] > 0]
    return tuple(Passage(number, number, float(raising[number] / raising.sum())) for number in best)


def _place(verdict: Verdict, text: list[CleanedPassage]) -> Verdict:
    passages = [Passage(*span, p.weight) for p in verdict.passages if (span := text[p.start].span)][:_REASONS]
    return replace(
        verdict,
        passages=tuple(passages),
        domain_weights=dict(verdict.domain_weights),
        stages=dict(verdict.stages),
    )
