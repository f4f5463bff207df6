"""From files and folders to corpora without duplicates."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from detector.corpora.corpus import Corpus, Example
from detector.corpora.formats import TABLE, Format, format_of
from detector.corpora.labels import SKIP, classify, normalise, rules_for
from detector.corpora.sampling import Sample
from detector.errors import DetectorError

_TABLE_SUFFIX = re.compile(r"\.(csv|tsv|jsonl?|ndjson|xlsx)(\.gz)?$", re.IGNORECASE)
_HOST = re.compile(r"(?:https?://)?(?:www\.)?([^/]*)")


def read_corpus(
    path: Path | str,
    labels: Mapping[str, str] | None = None,
    *,
    types: bool = False,
    per_class: int | None = None,
    seed: int = 0,
) -> Corpus:
    """Read one file, or the tables of one folder. See `read_corpora`."""
    return read_corpora([path], labels, types=types, per_class=per_class, seed=seed)[0]


def read_corpora(
    paths: Sequence[Path | str],
    labels: Mapping[str, str] | None = None,
    *,
    types: bool = False,
    per_class: int | None = None,
    seed: int = 0,
) -> list[Corpus]:
    """Read a corpus from each path, named after it. A text stays only in the first corpus that has it.

    `labels` maps the files' own labels to `misleading`, `credible` or `skip`. With `types`, other classes
    are kept too. At most `per_class` texts of each class of each corpus are kept, drawn by `seed`.
    """
    corpora: dict[str, Corpus] = {}
    seen: set[int] = set()
    for path in map(Path, paths):
        name = _TABLE_SUFFIX.sub("", path.absolute().name)
        if name in corpora:
            raise DetectorError(f'Two corpora would be named "{name}". Rename {path}, or give its folder.')
        files = _files(path)
        reader = _Reader(
            rules_for(name, labels or {}), types, Sample(per_class or files[0][1].per_class, seed)
        )
        for file, layout in files:
            reader.read(file, layout)
        examples = reader.sample.examples()
        fresh = [example for key, example in examples.items() if key not in seen]
        seen.update(examples)
        notes = reader.notes(len(examples))
        if len(fresh) < len(examples):
            notes.append(f"left out as part of an earlier corpus: {len(examples) - len(fresh):,}")
        if not fresh:
            raise DetectorError(f"{path} has no labelled text to use ({'; '.join(notes) or 'no rows'}).")
        corpora[name] = Corpus(name, fresh, tuple(notes))
    return list(corpora.values())


def _files(path: Path) -> list[tuple[Path, Format]]:
    if not path.is_dir():
        return [(path, format_of(path))]
    tables = [
        (file, format_of(file)) for file in sorted(path.glob("[!.~]*")) if _TABLE_SUFFIX.search(file.name)
    ]
    if not tables:
        raise DetectorError(f"{path} holds no CSV, TSV, JSON Lines or xlsx file.")
    # A public corpus comes with other tables, such as a list of sites or a test set without labels.
    return [(file, layout) for file, layout in tables if layout is not TABLE] or tables


class _Reader:
    """Feeds a sample from files, and accounts for every row."""

    def __init__(self, rules: dict[str, str], types: bool, sample: Sample) -> None:
        self.rules = rules
        self.types = types
        self.sample = sample
        self.native_files: list[str] = []
        self.usable = 0
        self.left_out: Counter[str] = Counter()
        self.first_left_out: dict[str, str] = {}

    def read(self, path: Path, layout: Format) -> None:
        native = layout.types if self.types and layout.types else layout.binary
        # What the format knows by name comes before the user's rule for all other labels.
        rules = {**native, **self.rules}
        if layout is not TABLE:
            self.native_files.append(f"{path.name} read as {layout.title}")
        for row in layout.rows(path):
            text = row.first(layout.text)
            label = normalise(row.first(layout.label) if layout.label else path.name.partition(".")[0])
            if not text.strip():
                self._leave_out("without text", path, row.line)
            elif not label:
                self._leave_out("without a label", path, row.line)
            elif (name := self._classify(label, rules, path, row.line)) == SKIP:
                self._leave_out("for their label", path, row.line)
            else:
                self.usable += 1
                self.sample.add(Example(text, name, _publisher(row.values, layout)))

    def notes(self, kept: int) -> list[str]:
        notes = self.native_files + [
            f"rows left out {cause}: {count:,} (first at {self.first_left_out[cause]})"
            for cause, count in self.left_out.items()
        ]
        if self.sample.sampled_classes:
            notes.append(f"sampled from {self.usable:,} rows, at most {self.sample.per_class:,} of a class")
        elif kept < self.usable:
            notes.append(f"duplicates left out: {self.usable - kept:,}")
        return notes

    def _classify(self, label: str, rules: dict[str, str], path: Path, line: int) -> str:
        try:
            return classify(label, rules, types=self.types)
        except DetectorError as error:
            raise DetectorError(f"{path}, line {line}: {error}") from None

    def _leave_out(self, cause: str, path: Path, line: int) -> None:
        self.left_out[cause] += 1
        self.first_left_out.setdefault(cause, f"{path.name}, line {line}")


def _publisher(values: Mapping[str, str], layout: Format) -> str:
    """The first publisher column that is filled in, an address being cut down to its host."""
    cells = (values.get(name, "").strip().lower() for name in layout.publisher)
    return _HOST.findall(next(filter(None, cells), ""))[0]
