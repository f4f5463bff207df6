"""The texts of an evaluation, numbered once for every split and model."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

import numpy as np

from detector.corpora import CREDIBLE, Corpus
from detector.encoders import EmbeddingCache, Encoder, EncoderSpec
from detector.encoders.devices import choose_device
from detector.errors import DetectorError
from detector.training.cleaning_cache import clean_all
from detector.training.dataset import Progress, counter

Step = TypeVar("Step")


class Holdout(StrEnum):
    RANDOM = "random split"
    PUBLISHERS = "unseen publishers"
    CORPUS = "corpus left out"


class Study:
    """Corpora joined row by row. Texts are cleaned as for training, or left `raw` as in the papers.

    `progress` hears a task's name, the steps done and the steps in all.
    """

    def __init__(
        self,
        corpora: Sequence[Corpus],
        *,
        raw: bool = False,
        random_only: bool = False,
        seed: int = 0,
        device: str = "auto",
        encoders: Path | None = None,
        progress: Progress = lambda task, done, total: None,
    ) -> None:
        self.corpora = corpora
        self.protocols = [Holdout.RANDOM] if random_only else list(Holdout)
        self.seed = seed
        self.device = choose_device(device)
        self.encoders = encoders
        self.progress = progress
        examples = [example for corpus in corpora for example in corpus.examples]
        self.classes = sorted({each.label for each in examples}, key=lambda name: (name != CREDIBLE, name))
        if len(self.classes) < 2:
            raise DetectorError(f"Every text is {self.classes[0]}: add a corpus that has another class.")
        self.labels = np.array([self.classes.index(each.label) for each in examples])
        self.domains = np.repeat(np.arange(len(corpora)), [len(corpus) for corpus in corpora])
        self.publishers = np.array([each.publisher for each in examples], dtype=object)
        texts = [each.text for each in examples]
        self.texts = texts if raw else clean_all(texts)
        self.settings = {"texts": "raw" if raw else "cleaned", "seed": str(seed), "device": str(self.device)}

    def embed(self, role: str, spec: EncoderSpec) -> np.ndarray:
        encoder = Encoder(spec, device=str(self.device), encoders=self.encoders)
        revision = encoder.spec.revision or encoder.spec.fingerprint
        self.settings[role] = f"{spec.name} at {revision}, {encoder.spec.max_tokens} tokens"
        return EmbeddingCache().embed(encoder, self.texts, counter(spec.name, len(self.texts), self.progress))

    def track(self, task: str, steps: Sequence[Step]) -> Iterator[Step]:
        for done, step in enumerate(steps):
            self.progress(task, done, len(steps))
            yield step
            self.progress(task, done + 1, len(steps))
