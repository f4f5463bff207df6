"""Scoring the texts of a file, with nothing stored."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from detector.errors import DetectorError
from newswinnow.errors import Unavailable
from newswinnow.settings import Settings
from userfiles import read_table

if TYPE_CHECKING:
    from detector import Detector

_TEXT = ("text", "body")  # `body`, so that an export of articles can be scored as it is
_ECHOED = ("id", "url")
_BATCH = 64


def load_detector(settings: Settings) -> "Detector":
    from detector import Detector

    try:
        return Detector.load(
            settings.model,
            device=settings.device,
            encoders=settings.encoders,
            false_alarm_rate=settings.false_alarm_rate,
            every_stage=settings.every_stage,
        )
    except DetectorError as error:
        raise Unavailable(str(error)) from error


def count_rows(path: Path) -> int | None:
    """Read a file through, so that a fault in it shows before any scoring. A pipe can be read only once."""
    return None if path.exists() and not path.is_file() else sum(1 for _ in read_table(path, [_TEXT]))


def score_file(path: Path, settings: Settings, note: Callable[[str], object]) -> Iterator[dict[str, Any]]:
    """A verdict for each row, beside its `id` and `url` where it has them. `note` hears of unread sheets."""
    detector = load_detector(settings)
    rows = read_table(path, [_TEXT], note=note)
    while batch := list(islice(rows, _BATCH)):
        for row, verdict in zip(batch, detector.score([row.first(_TEXT) for row in batch]), strict=True):
            yield {name: row.values[name] for name in _ECHOED if name in row.values} | asdict(verdict)
