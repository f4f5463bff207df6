"""The native files of the papers' corpora, each known by its columns and, where need be, its name."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from detector.corpora.labels import ANY_OTHER, CREDIBLE, MISLEADING, SKIP
from userfiles import MissingColumn, TableRow, read_table

_TYPES = ("bias", "clickbait", "conspiracy", "fake", "hate", "junksci", "political", "satire", "unreliable")


@dataclass(frozen=True)
class CorpusFormat:
    """Where a corpus keeps its text, label and publisher, and what its labels mean."""

    title: str
    text: tuple[str, ...]
    # No label column means that the file's name is the label.
    label: tuple[str, ...]
    publisher: tuple[str, ...] = ("publisher", "outlet", "site", "domain", "source", "url")
    file_name: str = "*"
    other_columns: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    binary: Mapping[str, str] = field(default_factory=dict)
    # The meaning of the labels when types of misinformation are kept apart, if it differs.
    types: Mapping[str, str] | None = None
    # Above the size of every class in the papers' corpora but FakeNewsCorpus.
    per_class: int = 50_000

    def rows(self, path: Path, note: Callable[[str], object] = lambda sentence: None) -> Iterator[TableRow]:
        required = [self.text, self.label, *((name,) for name in self.other_columns)]
        return read_table(path, [names for names in required if names], header=self.header, note=note)

    def fits(self, path: Path) -> bool:
        if not fnmatch(path.name.lower(), self.file_name):
            return False
        try:
            next(self.rows(path), None)
        except MissingColumn:
            return False
        return True


TABLE = CorpusFormat("a table", text=("text", "body", "content", "article"), label=("label", "class"))

NATIVE = (
    CorpusFormat(
        "Banik's COVID-19 set",
        text=("headlines",),
        label=("outcome",),
        binary={"0": MISLEADING, "1": CREDIBLE},
    ),
    CorpusFormat(
        "MM-COVID",
        text=("ref_source.text",),
        label=("label",),
        binary={"fake": MISLEADING, "real": CREDIBLE},
    ),
    CorpusFormat(
        "QProp",
        text=("text",),
        label=("label",),
        file_name="proppy_*.tsv*",
        header=("text", *(f"column {number}" for number in range(2, 14)), "url", "label"),
        binary={"1": MISLEADING, "-1": CREDIBLE},
    ),
    *(
        CorpusFormat(
            "ISOT",
            text=("text",),
            label=(),
            file_name=f"{name}.*",
            other_columns=("title", "subject", "date"),
            binary={name: meaning},
        )
        for name, meaning in [("fake", MISLEADING), ("true", CREDIBLE)]
    ),
    CorpusFormat(
        "GRAFN",
        text=("text",),
        label=("type",),
        publisher=("site_url",),
        other_columns=("site_url", "language"),
        binary={ANY_OTHER: MISLEADING},
        # "bs" marks the sites that were given no type.
        types={"bs": SKIP},
    ),
    CorpusFormat(
        "PubHealth",
        text=("main_text",),
        label=("label",),
        publisher=(),
        other_columns=("claim", "explanation"),
        binary={"false": MISLEADING, "true": CREDIBLE, ANY_OTHER: SKIP},
    ),
    CorpusFormat(
        "FakeNewsCorpus",
        text=("content",),
        label=("type",),
        publisher=("domain",),
        other_columns=("domain", "scraped_at"),
        # Its "political" and "clickbait" sites are slanted or loud, but described as verifiable.
        binary=dict.fromkeys(_TYPES, MISLEADING)
        | {"reliable": CREDIBLE, "political": SKIP, "clickbait": SKIP, ANY_OTHER: SKIP},
        types={name: name for name in _TYPES} | {"reliable": CREDIBLE, ANY_OTHER: SKIP},
        per_class=10_000,
    ),
    CorpusFormat(
        "Kaggle Fake News",
        text=("text",),
        label=("label",),
        # A desk's own table may well have these columns, and the opposite meaning of 0 and 1.
        file_name="train.csv*",
        other_columns=("id", "title", "author"),
        binary={"1": MISLEADING, "0": CREDIBLE},
    ),
)


def format_of(path: Path) -> CorpusFormat:
    return next((native for native in NATIVE if native.fits(path)), TABLE)
