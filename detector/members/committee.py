"""The committee of Kozik et al. (Sensors 2023, 23, 9666), with a base model for each domain."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy.special import expit

from detector.errors import DetectorError
from detector.members.linear import Linear
from detector.members.protocol import (
    COMMITTEE,
    WORDS,
    Features,
    Signals,
    StoredMember,
    log_odds,
    prefixed,
    under,
)
from detector.members.terms import WordHeads

WORDS_SIGNAL = "committee:words"
# Beside the words, which tell more, a head on the embedding counts for this much.
_SHARE_BESIDE_WORDS = 0.3


@dataclass(frozen=True)
class Committee:
    """Base models, and a source classifier whose probabilities weight their answers.

    A base model is one of the `heads` on an embedding, as in the paper, plus its column of `words`, if any.
    """

    name: ClassVar[str] = "committee"
    heads: dict[str, Linear]
    source: Linear
    words: WordHeads | None = None
    encoder: str = COMMITTEE

    @classmethod
    def fit(cls, domains: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Self:
        """Train as published, each head on its own domain's embeddings and labels, where 1 is misleading."""
        heads = {name: _fit_head(name, *rows) for name, rows in domains.items()}
        return cls(heads, _fit_source([embeddings for embeddings, _ in domains.values()]))

    def with_domain(
        self, name: str, embeddings: np.ndarray, labels: np.ndarray, earlier: Mapping[str, np.ndarray]
    ) -> Self:
        """Return the committee with one more head. The source classifier is refitted on `earlier` samples.

        A few texts teach little about words, so the new domain reads them as those that it resembles do.
        """
        return replace(
            self,
            heads={**self.heads, name: _fit_head(name, embeddings, labels)},
            source=_fit_source([*(earlier[domain] for domain in self.heads), embeddings]),
            words=self.words and self.words.with_mixture(self.source.probabilities(embeddings).mean(0)),
        )

    @property
    def domains(self) -> list[str]:
        return list(self.heads)

    @property
    def head_share(self) -> float:
        """How much a head's log odds count in its base model."""
        return _SHARE_BESIDE_WORDS if self.words else 1

    def head_log_odds(self, embeddings: np.ndarray) -> np.ndarray:
        """Return the log odds that each text is misleading, with a column for each head."""
        return np.column_stack([head.log_odds(embeddings) for head in self.heads.values()])

    def embeddings(self, features: Features) -> np.ndarray:
        """Return the columns that it reads: the first ones, where a wider member shares its encoder."""
        return features[self.encoder][:, : self.source.width]

    def domain_weights(self, features: Features) -> np.ndarray:
        """Return how much each text resembles each domain."""
        return self.source.probabilities(self.embeddings(features))

    @property
    def reads(self) -> set[str]:
        return {self.encoder, WORDS} if self.words else {self.encoder}

    def signals(self, features: Features) -> Signals:
        weights, heads = self.domain_weights(features), self.head_log_odds(self.embeddings(features))
        words = self.words.log_odds(features[WORDS]) if self.words else 0
        return {
            self.name: log_odds((weights * expit(self.head_share * heads + words)).sum(1)),
            WORDS_SIGNAL: (weights * words).sum(1),
            **{f"head:{domain}": part for domain, part in zip(self.heads, (weights * heads).T, strict=True)},
        }

    def store(self) -> StoredMember:
        arrays = prefixed("source", vars(self.source))
        for number, head in enumerate(self.heads.values()):
            arrays |= prefixed(f"head{number}", vars(head))
        if self.words:
            arrays |= prefixed("words", asdict(self.words))
        return StoredMember({"domains": self.domains, "committee_reads": self.encoder}, arrays)

    @classmethod
    def restore(cls, stored: StoredMember) -> Self:
        settings, arrays = stored
        heads = {name: Linear(**under(f"head{n}", arrays)) for n, name in enumerate(settings["domains"])}
        source, words = Linear(**under("source", arrays)), under("words", arrays)
        if len(heads) != len(source.weights):
            raise ValueError("its domains are not those of its weights")
        return cls(heads, source, WordHeads(**words) if words else None, settings["committee_reads"])


def _fit_head(name: str, embeddings: np.ndarray, labels: np.ndarray) -> Linear:
    if len(np.unique(labels)) < 2:
        raise DetectorError(
            f"{name} has texts of one class only, and a head learns from the contrast of misleading and "
            "credible ones: join it with a corpus that has the other class."
        )
    return Linear.fit(embeddings, labels)


def _fit_source(domains: list[np.ndarray]) -> Linear:
    labels = np.repeat(np.arange(len(domains)), [len(embeddings) for embeddings in domains])
    return Linear.fit(np.concatenate(domains), labels)
