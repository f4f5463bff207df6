"""Read the public fact-checks, and the texts that people linked to them."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from detector.claims import Claim, ClaimIndex, Matcher, NewsText
from detector.claims.models import CROSS_ENCODER, INFERENCE_MODEL, MatchingModels
from detector.claims.vectors import WIDTH, unit
from detector.disk_cache import cached, user_cache
from detector.encoders import EncoderSpec
from detector.training.recipe.articles import MIN_WORDS, records

Row = dict[str, Any]

_CHECKERS = "snopes", "politifact", "euvsdisinfo", "other"
_RECENT = {
    "scrape_2026_world_tech": 550,
    "scrape_2025_tech": 100,
    "scrape_2026_clean": 200,
    "realtimeqa_news": 150,
}
# Other corpora are of the fact-checks' own subjects and years, and many of their matches are right.
_RECENT_ABROAD = {
    "fundus_fixtures_multi": (None, 170),
    "ukraine_war_ro": ("0", 60),
    "fakenews_pt_eu": ("real", 120),
}


class LinkedText(NamedTuple):
    """A text with the ids of the claims that it makes."""

    text: NewsText
    claims: frozenset[str]


class LabelledStances(NamedTuple):
    """An article of FNC-1 with its claims, each labelled `agree`, `disagree` or `discuss`."""

    text: NewsText
    claims: list[tuple[Claim, str]]

    @property
    def side(self) -> str | None:
        """Whether the article, by more than two labels to one, is for its story or against it.

        FNC-1's claims are headlines, and some deny the story, so an article may have labels of both kinds.
        """
        counts = Counter(label for _, label in self.claims)
        for side, other in ("agree", "disagree"), ("disagree", "agree"):
            if counts[side] > 2 * counts[other]:
                return side
        return None if counts["agree"] else "discuss"

    def keeping(self, *labels: str | None) -> "LabelledStances":
        """Return the article with only the claims that have one of these labels."""
        return self._replace(claims=[(claim, label) for claim, label in self.claims if label in labels])


class CachedModels(MatchingModels):
    """The networks with their results kept on disk, so that a second run takes little time."""

    def __init__(self, device: str = "auto", cache: Path | None = None) -> None:
        super().__init__(device)
        self._cache = cache or user_cache()

    def encode(self, sentences: Sequence[str]) -> np.ndarray:
        return unit(self._through("embeddings", self.spec, sentences, super().encode).reshape(-1, WIDTH))

    def relevance(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        return self._pairs_through("relevance", CROSS_ENCODER, pairs, super().relevance)

    def inference(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        return self._pairs_through("inference", INFERENCE_MODEL, pairs, super().inference).reshape(-1, 2)

    def _pairs_through(
        self, name: str, spec: EncoderSpec, pairs: Sequence[tuple[str, str]], read: Callable[..., np.ndarray]
    ) -> np.ndarray:
        keys = ["\n".join(pair) for pair in pairs]
        by_key = dict(zip(keys, pairs, strict=True))
        return self._through(name, spec, keys, lambda new: read([by_key[key] for key in new]))

    def _through(
        self, name: str, spec: EncoderSpec, keys: Sequence[str], compute: Callable[[list[str]], np.ndarray]
    ) -> np.ndarray:
        found = cached(
            self._cache / name, str(spec), keys, lambda new: [row.tobytes() for row in compute(new)]
        )
        return np.frombuffer(b"".join(found), np.float32)


def read_factchecks(folder: Path) -> list[Row]:
    return [row for checker in _CHECKERS for row in records(folder, checker)]


def read_tier(folder: Path, tier: str) -> list[LinkedText]:
    rows = (row for row in records(folder, "articles") if row["tier"] == tier)
    return [LinkedText(text_of(row), frozenset(row["factcheck_ids"])) for row in rows]


def read_stances(folder: Path, split: str) -> list[LabelledStances]:
    claims = {row["id"]: claim_of(row) for row in records(folder, "fnc1_claims")}
    return [
        LabelledStances(text_of(row), [(claims[claim], label) for claim, label in row["stances"].items()])
        for row in records(folder, "fnc1_bodies")
        if row["split"] == split
    ]


def read_credible(corpora: Path) -> list[NewsText]:
    """Return recent credible articles in English, none of which is in `openweb`. Half lose their titles."""
    benchmark = list(records(corpora, "openweb"))
    taken = {row["id"] for row in benchmark} | {row["text"][:200] for row in benchmark}
    texts: list[NewsText] = []
    for corpus, count in _RECENT.items():
        rows = [row for row in records(corpora, corpus) if len(row["text"].split()) >= MIN_WORDS]
        rows = [row for row in rows if taken.isdisjoint([f"{corpus}/{row['id']}", row["text"][:200]])]
        texts += map(text_of, random.Random(0).sample(rows, count))
    return [NewsText(text.body) if number % 2 else text for number, text in enumerate(texts)]


def read_credible_abroad(corpora: Path) -> list[NewsText]:
    """Return credible articles in other languages."""
    texts: list[NewsText] = []
    for corpus, (label, count) in _RECENT_ABROAD.items():
        rows = [
            row for row in records(corpora, corpus) if row["lang"] != "en" and label in (None, row["label"])
        ]
        texts += map(text_of, random.Random(0).sample(rows, count))
    return texts


def claim_of(row: Row) -> Claim:
    """Return a fact-check's claim without its appearances, so that nothing is matched by its address."""
    return Claim(
        row["id"], row["claim"], row.get("title") or "", row.get("claimant") or "", (), row.get("lang")
    )


def text_of(row: Row) -> NewsText:
    return NewsText(row["text"], row.get("title") or "")


def index_of(claims: Sequence[Claim], matcher: Matcher) -> ClaimIndex:
    index = ClaimIndex()
    index.add(claims, matcher.encode_claims(claims))
    return index
