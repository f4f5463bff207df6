"""What an evaluation found, as JSON and as one HTML page that needs no other file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean, pstdev
from typing import Self

from jinja2 import Environment, PackageLoader, StrictUndefined

from detector.errors import DetectorError

FORMAT = 1


@dataclass(frozen=True)
class Measure:
    """One figure, from its `values` in each split."""

    mean: float
    std: float
    values: list[float]

    @classmethod
    def of(cls, values: list[float]) -> Self:
        values = [float(value) for value in values]
        return cls(fmean(values), pstdev(values), values)

    def __str__(self) -> str:
        return f"{self.mean:.1f}" + (f" ± {self.std:.1f}" if len(self.values) > 1 else "")


@dataclass(frozen=True)
class ResultTable:
    """A table whose cells are `rows[row][column]`. With `heat`, the page colours the cells."""

    title: str
    note: str
    rows: dict[str, dict[str, Measure]]
    heat: bool = False

    @classmethod
    def of(
        cls, title: str, note: str, scores: Iterable[tuple[str, Mapping[str, float]]], heat: bool = False
    ) -> Self:
        """Gather pairs of a row's name and its scores in one split."""
        values: dict[str, dict[str, list[float]]] = {}
        for row, split_scores in scores:
            for column, value in split_scores.items():
                values.setdefault(row, {}).setdefault(column, []).append(value)
        rows = {
            row: {column: Measure.of(each) for column, each in cells.items()} for row, cells in values.items()
        }
        return cls(title, note, rows, heat)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for cells in self.rows.values() for column in cells))


@dataclass(frozen=True)
class Curves:
    """A model's plots. `confusion[true][predicted]` counts texts; the curves are lists of [x, y]."""

    confusion: list[list[int]]
    roc: list[list[float]]
    auc: float | None
    calibration: list[list[float]]


@dataclass(frozen=True)
class Evaluation:
    """`corpora[name][label]` counts texts, and `curves[protocol][model]` holds the plots."""

    title: str
    settings: dict[str, str]
    classes: list[str]
    corpora: dict[str, dict[str, int]]
    notes: list[str]
    tables: list[ResultTable]
    curves: dict[str, dict[str, Curves]]

    def save(self, folder: Path, name: str) -> tuple[Path, Path]:
        """Write `name.json` and `name.html`, and return their paths."""
        pages = Environment(
            loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
        )
        data, page = folder / f"{name}.json", folder / f"{name}.html"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            data.write_text(json.dumps({"format": FORMAT} | asdict(self), ensure_ascii=False), "utf-8")
            page.write_text(pages.get_template("report.html").render(report=self), "utf-8")
        except OSError as error:
            raise DetectorError(f"The report cannot be written in {folder}: {error.strerror}.") from error
        return data, page
