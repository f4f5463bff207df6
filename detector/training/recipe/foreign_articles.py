"""The articles that the multilingual model learns from, and those that only set a language's threshold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from detector.corpora import CREDIBLE, MISLEADING
from detector.training.folds import FOLDS, deal
from detector.training.recipe.articles import MIN_WORDS, TrainingArticle, from_many_sites, records, site_of

_ENGLISH_ROWS = 2_400
# For each corpus: its credible labels, its misleading ones, and the most rows to take of each class.
_CORPORA = {
    "fang_covid_de": (["real"], ["fake"], 250),
    "fakenews_spanish": (["true"], ["fake", "false"], 320),
    "fakebr": (["true"], ["fake"], 160),
    "fakenews_pt_eu": (["real"], ["fake"], 180),
    "datafake_fr": (["0"], ["1"], 200),
    "ukraine_war_ro": (["0"], ["1"], 200),
    "vfnd_vi": (["real"], ["fake"], 100),
    "fundus_fixtures_multi": (["high", "mostly-factual", "dqr-high", "dqr-middle", "unrated"], [], 200),
}
LANGUAGES = "de", "es", "fr", "pt", "ro", "vi"
# These do not name the publishers of both classes, so only a model that has seen none of them can be tested.
_NOT_FOR_TRAINING = {"datafake_fr", "ukraine_war_ro"}
# These have one to three credible publishers. Without one, a model would take its dialect for misleading.
_WHOLE_IN_FOLD = {"fakebr": 0, "fakenews_pt_eu": 1}
# Copies of posts, whose real publisher is unknown.
_NOT_PUBLISHERS = {"", "facebook.com", "twitter.com", "perma.cc"}


def read_foreign_articles(corpora: Path, english: Sequence[TrainingArticle]) -> list[TrainingArticle]:
    """Return a sample of the English benchmark, then of each other corpus. A site keeps to one fold."""
    benchmark = [row for row in english if row.in_benchmark and row.trains]
    rows = from_many_sites(benchmark, _ENGLISH_ROWS)
    folds = {row.site: row.fold for row in rows}
    foreign = [row for corpus in _CORPORA for row in _sample(corpora, corpus)]
    for language in LANGUAGES:
        own = [row for row in foreign if row.language == language]
        misleading = np.array([row.kind != CREDIBLE for row in own], dtype=int)
        dealt = deal(misleading, np.array([row.site for row in own]), FOLDS, seed=0).tolist()
        for row, fold in zip(own, dealt, strict=True):
            fold = _WHOLE_IN_FOLD.get(row.corpus, folds.setdefault(row.site, fold) if row.site else fold)
            rows.append(replace(row, fold=fold))
    return rows


def _sample(corpora: Path, corpus: str) -> Iterator[TrainingArticle]:
    credible, misleading, most = _CORPORA[corpus]
    trains = corpus not in _NOT_FOR_TRAINING
    for kind, labels in {CREDIBLE: credible, MISLEADING: misleading}.items():
        rows = [
            TrainingArticle(record["text"], kind, site, corpus, 0, False, trains=trains, language=language)
            for record in records(corpora, corpus)
            if record["label"].lower() in labels
            and (language := record["lang"]) in LANGUAGES
            and len(record["text"].split()) >= MIN_WORDS
            and ((site := site_of(record["publisher"] or "")) not in _NOT_PUBLISHERS or not trains)
        ]
        yield from from_many_sites(rows, most)
