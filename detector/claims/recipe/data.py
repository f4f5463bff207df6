"""Read the public fact-checks, and the texts that people linked to them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from detector.claims import Claim, ClaimIndex, Matcher, NewsText
from detector.claims.models import CROSS_ENCODER, MatchingModels
from detector.claims.vectors import WIDTH, unit
from detector.disk_cache import cached, user_cache
from detector.encoders import EncoderSpec
from detector.training.recipe.articles import records

_CHECKERS = "snopes", "politifact", "euvsdisinfo", "other"


class LinkedText(NamedTuple):
    """A text with the ids of the claims that it makes."""

    text: NewsText
    claims: frozenset[str]


class CachedModels(MatchingModels):
    """The networks with their results kept on disk, so that a second run takes little time."""

    def __init__(self, device: str = "auto", cache: Path | None = None) -> None:
        super().__init__(device)
        self._cache = cache or user_cache()

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        return unit(self._through("embeddings", self.spec, sentences, super().embed).reshape(-1, WIDTH))

    def relevance(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        by_key, read = {"\n".join(pair): pair for pair in pairs}, super().relevance
        keys = ["\n".join(pair) for pair in pairs]
        return self._through("relevance", CROSS_ENCODER, keys, lambda new: read([by_key[key] for key in new]))

    def _through(
        self, name: str, spec: EncoderSpec, keys: Sequence[str], compute: Callable[[list[str]], np.ndarray]
    ) -> np.ndarray:
        found = cached(
            self._cache / name, str(spec), keys, lambda new: [row.tobytes() for row in compute(new)]
        )
        return np.frombuffer(b"".join(found), np.float32)


def read_factchecks(folder: Path) -> list[dict[str, Any]]:
    return [row for checker in _CHECKERS for row in records(folder, checker)]


def claim_of(row: dict[str, Any]) -> Claim:
    """Return a fact-check's claim without its appearances, so that nothing is matched by its address."""
    return Claim(
        row["id"], row["claim"], row.get("title") or "", row.get("claimant") or "", (), row.get("lang")
    )


def text_of(row: dict[str, Any]) -> NewsText:
    return NewsText(row["text"], row.get("title") or "")


def read_tier(folder: Path, tier: str) -> list[LinkedText]:
    rows = (row for row in records(folder, "articles") if row["tier"] == tier)
    return [LinkedText(text_of(row), frozenset(row["factcheck_ids"])) for row in rows]


def index_of(claims: Sequence[Claim], matcher: Matcher) -> ClaimIndex:
    index = ClaimIndex()
    index.add(claims, matcher.encode_claims(claims))
    return index
