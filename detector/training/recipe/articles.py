"""The articles that the default model learns from: the `openweb` benchmark, and more."""

import gzip
import json
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from tldextract import TLDExtract

from detector.corpora import CREDIBLE, MISLEADING
from detector.errors import DetectorError
from detector.text.shingles import shingles_of
from detector.training.folds import FOLDS

DOMAINS = {
    "health": ["recovery", "nela_gt_masked"],
    "politics": [
        "fakenewsnet_2017",
        "fakenewsnet_politifact",
        "golbeck2018",
        "semeval2019_hyperpartisan",
        "allsides_baly",
        "factchecked",
    ],
    "commentary": ["bibliotecapleyades_reposts", "fakenewscorpus"],
    "general": [
        "site_scrapes",
        "ppn_propaganda_2022",
        "scrape_2025_tech",
        "scrape_2026_clean",
        "scrape_2026_world_tech",
        "realtimeqa_news",
        "rubin_satire",
        "fakenewsnet_gossipcop",
        "webis_clickbait22",
    ],
}
# Conspiracy and pseudoscience are one type: on unseen publishers, each is often taken for the other.
TYPES = {
    "conspiracy": "conspiracy",
    "junksci": "conspiracy",
    "conspiracy-pseudoscience": "conspiracy",
    "propaganda": "propaganda",
    "state": "propaganda",
    "fake": "fabrication",
    "satire": "satire",
}
_RATED_CREDIBLE = dict.fromkeys(["very-high", "high", "mostly-factual"], CREDIBLE)
# Beyond the benchmark: each corpus's labels that count, and how many rows one publisher may add.
_MORE = {
    "allsides_baly": ({"left": CREDIBLE, "center": CREDIBLE, "right": CREDIBLE}, 14),
    "semeval2019_hyperpartisan": ({"true": CREDIBLE, "false": CREDIBLE}, 6),
    "recovery": ({"reliable": CREDIBLE}, 8),
    "ppn_propaganda_2022": ({"propaganda": MISLEADING}, 30),
    "golbeck2018": ({"satire": MISLEADING}, 5),
    "rubin_satire": ({"1": MISLEADING}, 8),
    "site_scrapes": ({"satire": MISLEADING}, 8),
    # Entertainment, lifestyle and personal writing: without them, a chatty tone alone raises flags.
    "fakenewsnet_gossipcop": ({"real": CREDIBLE}, 3),
    "webis_clickbait22": ({"clickbait": CREDIBLE}, 30),
    "scrape_2025_tech": (_RATED_CREDIBLE, 2),
    "scrape_2026_clean": (_RATED_CREDIBLE, 8),
}
# These label leaning or headlines, so a row counts only if its site is rated credible.
_NOT_ON_VERACITY = {"allsides_baly", "semeval2019_hyperpartisan", "webis_clickbait22"}
_CHECKERS = "snopes", "politifact"
_RATINGS = {"false": MISLEADING, "pants-fire": MISLEADING, "true": CREDIBLE}
# The tier `gold` is kept as a test.
_TIERS = "silver", "easy"
MIN_WORDS = 80
_SUFFIXES = TLDExtract(suffix_list_urls=(), cache_dir=None, extra_suffixes=["example"])  # no download


@dataclass(frozen=True)
class TrainingArticle:
    """An article. `kind` is `credible`, a type of misleading text, or `misleading` where none is known."""

    text: str
    kind: str
    site: str
    corpus: str
    fold: int
    in_benchmark: bool
    recent: bool = False
    trains: bool = True
    language: str = "en"

    @property
    def domain(self) -> str:
        return next(domain for domain, corpora in DOMAINS.items() if self.corpus in corpora)


def read_articles(corpora: Path, factchecks: Path | None = None) -> list[TrainingArticle]:
    """Return the benchmark's rows, then the others. The others add no site or text to a second fold."""
    benchmark = list(records(corpora, "openweb"))
    own_labels = {
        f"{corpus}/{record['id']}": record["label"].lower()
        for corpus in {record["corpus"] for record in benchmark}
        for record in records(corpora, corpus)
    }
    rows = [
        TrainingArticle(
            record["text"],
            CREDIBLE if record["label"] == CREDIBLE else TYPES.get(own_labels[record["id"]], MISLEADING),
            site_of(record["publisher"]),
            record["corpus"],
            record["fold"],
            in_benchmark=True,
            recent=record["recent"],
        )
        for record in benchmark
    ]
    rows += _more_rows(corpora, rows, {record["id"] for record in benchmark})
    return _without_copies(rows + (_factchecked_rows(factchecks, rows) if factchecks else []))


def from_many_sites(rows: Sequence[TrainingArticle], most: int) -> list[TrainingArticle]:
    """Return a random sample that takes a row from each site in turn."""
    by_site = defaultdict(list)
    for row in random.Random(0).sample(rows, len(rows)):
        by_site[row.site].append(row)
    return list(filter(None, chain(*zip_longest(*by_site.values()))))[:most]


def count_by_corpus(articles: Iterable[TrainingArticle]) -> dict[str, dict[str, int]]:
    """Return the number of articles of each kind in each corpus."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for article in articles:
        counts[article.corpus][article.kind] += 1
    return {corpus: dict(kinds) for corpus, kinds in sorted(counts.items())}


def records(corpora: Path, name: str) -> Iterator[dict[str, Any]]:
    """Yield the JSON objects of one corpus in the folder."""
    if not (path := corpora / f"{name}.jsonl.gz").is_file():
        raise DetectorError(f"{path} is missing.")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def site_of(address: str) -> str:
    """Return `cnn.com` for `https://edition.cnn.com/world`, and `bbc.co.uk` for `news.bbc.co.uk`."""
    return _SUFFIXES(address).top_domain_under_public_suffix or address


def _more_rows(corpora: Path, benchmark: list[TrainingArticle], taken: set[str]) -> list[TrainingArticle]:
    folds, credibility = defaultdict(set), defaultdict(set)
    for row in benchmark:
        folds[row.site].add(row.fold)
        credibility[row.site].add(row.kind == CREDIBLE)
    rows = []
    for corpus, (labels, most) in _MORE.items():
        added: Counter[str] = Counter()
        for record in records(corpora, corpus):
            label, site = record["label"].lower(), site_of(record["publisher"] or "")
            if label not in labels or not site or added[site] == most or len(folds[site]) > 1:
                continue
            if f"{corpus}/{record['id']}" in taken or len(record["text"].split()) < MIN_WORDS:
                continue
            rated_credible = credibility[site] == {True} or record.get("mbfc_factual") == "high"
            if corpus in _NOT_ON_VERACITY and not rated_credible:
                continue
            kind = TYPES.get("satire" if corpus == "rubin_satire" else label, labels[label])
            fold = min(folds[site], default=zlib.crc32(site.encode()) % FOLDS)
            rows.append(TrainingArticle(record["text"], kind, site, corpus, fold, in_benchmark=False))
            added[site] += 1
    return rows


def _factchecked_rows(folder: Path, earlier: list[TrainingArticle]) -> list[TrainingArticle]:
    """Return new articles whose claim was rated true or false, and so have a label of their own."""
    checks = (check for checker in _CHECKERS for check in records(folder, checker))
    kinds = {check["id"]: _RATINGS.get(str(check["rating"]).lower()) for check in checks}
    folds = {row.site: row.fold for row in earlier}
    seen = set().union(*(shingles_of(row.text) for row in earlier))
    rows = []
    for record in records(folder, "articles"):
        text, site = record["text"], site_of(record["url"] or "")
        if record["tier"] not in _TIERS or not site or len(text.split()) < MIN_WORDS:
            continue
        own = shingles_of(text)
        if (kind := kinds.get(record["factcheck_ids"][0])) and 2 * len(own & seen) < len(own):
            fold = folds.get(site, zlib.crc32(site.encode()) % FOLDS)
            rows.append(TrainingArticle(text, kind, site, "factchecked", fold, in_benchmark=False))
    return rows


def _without_copies(rows: list[TrainingArticle]) -> list[TrainingArticle]:
    """Keep from training each row that shares half of its shingles with a row of another fold."""
    shingles = [shingles_of(row.text) for row in rows]
    by_fold: defaultdict[int, set[int]] = defaultdict(set)
    for row, own in zip(rows, shingles, strict=True):
        by_fold[row.fold] |= own
    folds_with = Counter(shingle for found in by_fold.values() for shingle in found)
    copied = [2 * sum(folds_with[shingle] > 1 for shingle in own) > len(own) for own in shingles]
    return [
        replace(row, trains=not copy)
        for row, copy in zip(rows, copied, strict=True)
        if row.in_benchmark or not copy
    ]
