"""From files and folders to corpora without duplicates."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from detector.corpora.corpus import Corpus, Example
from detector.corpora.formats import TABLE, CorpusFormat, format_of
from detector.corpora.labels import SKIP, check_class, classify, normalise, rules_for
from detector.corpora.sampling import Sample
from detector.defaults import SMALLEST_CLASS
from detector.errors import DetectorError
from userfiles import TableRow, UserFileError

_TABLE_SUFFIX = re.compile(r"\.(csv|tsv|jsonl?|ndjson|xlsx)(\.gz)?$", re.IGNORECASE)
_HOST = re.compile(r"(?:https?://)?(?:www\.)?([^/]*)")


def read_corpus(path: Path | str, labels: Mapping[str, str] | None = None, **options: Any) -> Corpus:
    """Read one file, or the tables of one folder, with the options of `read_corpora`."""
    return read_corpora([path], labels, **options)[0]


def read_corpora(
    paths: Sequence[Path | str],
    labels: Mapping[str, str] | None = None,
    *,
    types: bool = False,
    as_written: bool = False,
    per_class: int | None = None,
    seed: int = 0,
) -> list[Corpus]:
    """Read a corpus from each path, named after it. A text stays only in the first corpus that has it.

    `labels` maps the files' own labels to `misleading`, `credible` or `skip`. With `types`, other classes
    are kept too; with `as_written`, even those that no model should learn, such as 0 and 1. At most
    `per_class` texts of each class of each corpus are kept, drawn by `seed`.
    """
    corpora: dict[str, Corpus] = {}
    seen: set[int] = set()
    first_rows: dict[str, str] = {}
    for path in map(Path, paths):
        name = _TABLE_SUFFIX.sub("", path.absolute().name)
        if name in corpora:
            raise DetectorError(f'Two corpora would be named "{name}". Rename {path}, or give its folder.')
        try:
            files = _files(path)
            sample = Sample(per_class or files[0][1].per_class, seed)
            reader = _CorpusReader(
                name, labels or {}, sample, types=types or as_written, as_written=as_written
            )
            for file, layout in files:
                reader.read(file, layout)
        except UserFileError as error:
            raise DetectorError(str(error)) from error
        examples = sample.examples()
        fresh = [example for key, example in examples.items() if key not in seen]
        seen.update(examples)
        notes = reader.notes(len(examples))
        if len(fresh) < len(examples):
            notes.append(f"left out as part of an earlier corpus: {len(examples) - len(fresh):,}")
        if not fresh:
            raise DetectorError(f"{path} has no labelled text to use ({'; '.join(notes) or 'no rows'}).")
        corpora[name] = Corpus(name, fresh, tuple(notes))
        first_rows = reader.first_rows | first_rows
    if types:
        _refuse_stray_labels(corpora.values(), first_rows)
    return list(corpora.values())


def _refuse_stray_labels(corpora: Iterable[Corpus], first_rows: Mapping[str, str]) -> None:
    """Raise if a class is too small to learn, which usually means that its label was mistyped."""
    for label, count in Counter(label for corpus in corpora for label in corpus.labels).items():
        if count < SMALLEST_CLASS:
            raise DetectorError(
                f'{first_rows[label]}: a class needs {SMALLEST_CLASS} texts, and "{label[:60]}" has {count}. '
                f'Add more, or leave it out with --label "{label[:60]}={SKIP}".'
            )


def _files(path: Path) -> list[tuple[Path, CorpusFormat]]:
    if path.is_fifo():
        raise DetectorError(f"{path} is a pipe, and a corpus is opened more than once: save it as a file.")
    if not path.is_dir():
        return [(path, format_of(path))]
    tables = [
        (file, format_of(file)) for file in sorted(path.glob("[!.~]*")) if _TABLE_SUFFIX.search(file.name)
    ]
    if not tables:
        raise DetectorError(f"{path} holds no CSV, TSV, JSON Lines or xlsx file.")
    # A public corpus comes with other tables, such as a list of sites or a test set without labels.
    return [(file, layout) for file, layout in tables if layout is not TABLE or TABLE.fits(file)] or tables


class _CorpusReader:
    """Feeds a sample from files, and accounts for every row."""

    def __init__(
        self, name: str, rules: Mapping[str, str], sample: Sample, *, types: bool, as_written: bool
    ) -> None:
        self.name = name
        self.rules = rules
        self.types = types
        self.as_written = as_written
        self.sample = sample
        self.first_rows: dict[str, str] = {}
        self.of_files: list[str] = []
        self.usable = 0
        self.left_out: Counter[str] = Counter()
        self.first_left_out: dict[str, str] = {}

    def read(self, path: Path, layout: CorpusFormat) -> None:
        native = layout.types if self.types and layout.types else layout.binary
        rules = rules_for(self.name, self.rules, native)
        if layout is not TABLE:
            self.of_files.append(f"{path.name} read as {layout.title}")
        for row in layout.rows(path, lambda sentence: self.of_files.append(f"{path.name}: {sentence}")):
            text = row.first(layout.text)
            label = normalise(row.first(layout.label) if layout.label else path.name.partition(".")[0])
            if not text.strip():
                self._leave_out("without text", path, row)
            elif not label:
                self._leave_out("without a label", path, row)
            elif (name := self._classify(label, rules, path, row)) == SKIP:
                self._leave_out("for their label", path, row)
            else:
                self.usable += 1
                self.first_rows.setdefault(name, f"{path}, {row.place}")
                self.sample.add(Example(text, name, _publisher(row.values, layout)))

    def notes(self, kept: int) -> list[str]:
        notes = self.of_files + [
            f"rows left out {cause}: {count:,} (first at {self.first_left_out[cause]})"
            for cause, count in self.left_out.items()
        ]
        if self.sample.sampled_classes:
            notes.append(f"sampled from {self.usable:,} rows, at most {self.sample.per_class:,} of a class")
        elif kept < self.usable:
            notes.append(f"duplicates left out: {self.usable - kept:,}")
        return notes

    def _classify(self, label: str, rules: dict[str, str], path: Path, row: TableRow) -> str:
        name = classify(label, rules)
        try:
            return name if self.as_written else check_class(name, types=self.types)
        except DetectorError as error:
            raise DetectorError(f"{path}, {row.place}: {error}") from None

    def _leave_out(self, cause: str, path: Path, row: TableRow) -> None:
        self.left_out[cause] += 1
        self.first_left_out.setdefault(cause, f"{path.name}, {row.place}")


def _publisher(values: Mapping[str, str], layout: CorpusFormat) -> str:
    """Return the first publisher cell that is filled in, or its host if it is an address."""
    cells = (values.get(name, "").strip().lower() for name in layout.publisher)
    return _HOST.findall(next(filter(None, cells), ""))[0]
