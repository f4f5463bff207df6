"""The detector as the settings and the desk's calibrations make it, and scoring the texts of a file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from detector import Calibration, DetectorError
from newswinnow.articles.store import calibrations
from newswinnow.errors import Unavailable
from newswinnow.settings import Settings
from newswinnow.storage.database import DATABASE_FILE, Database, database_url
from userfiles import TableRow, read_table

if TYPE_CHECKING:
    from detector import Detector

TEXT_COLUMNS = ("text", "body")  # `body`, so that an export of articles can be scored as it is
_ECHOED = ("id", "url")
_BATCH = 256
# A GPU encodes a text several times faster than one core cleans it.
_CLEANERS_FOR_A_GPU = 4


def open_detector(settings: Settings) -> "Detector":
    """Return the configured detector, with no encoder loaded until a text needs it."""
    from detector import Detector
    from detector.encoders.devices import choose_device

    return Detector(
        settings.model,
        device=settings.device,
        encoders=settings.encoders,
        false_alarm_rate=settings.false_alarm_rate,
        every_stage=settings.every_stage,
        cleaners=_CLEANERS_FOR_A_GPU if choose_device(settings.device).type == "cuda" else 0,
    )


def load_detector(settings: Settings) -> "Detector":
    """Return the configured detector, ready to score, or raise `Unavailable`."""
    try:
        return open_detector(settings).load_encoders()
    except DetectorError as error:
        raise Unavailable(str(error)) from error


def calibrated(detector: "Detector", database: Database) -> "Detector":
    """Return the detector, with the thresholds that the desk has set by now."""
    with database.read() as connection:
        detector.use_calibrations(calibrations.load(connection))
    return detector


def count_rows(path: Path) -> int | None:
    """Read a file through, so that a fault in it shows before any scoring. A pipe can be read only once."""
    return None if path.exists() and not path.is_file() else sum(1 for _ in read_table(path, [TEXT_COLUMNS]))


def score_file(path: Path, settings: Settings, note: Callable[[str], object]) -> Iterator[dict[str, Any]]:
    """Yield a verdict for each row, with any `id` and `url` that it has. `note` is told of unread sheets."""
    detector = load_detector(settings)
    detector.use_calibrations(_calibrations_if_installed(settings, note))
    rows = read_table(path, [TEXT_COLUMNS], note=note)
    while batch := list(islice(rows, _BATCH)):
        verdicts = detector.score([row.first(TEXT_COLUMNS) for row in batch])
        for row, verdict in zip(batch, verdicts, strict=True):
            yield echoed(row) | asdict(verdict)


def echoed(row: TableRow) -> dict[str, str]:
    """Return the cells by which a reader of the output knows the row."""
    return {name: row.values[name] for name in _ECHOED if name in row.values}


def _calibrations_if_installed(settings: Settings, note: Callable[[str], object]) -> Sequence[Calibration]:
    """Return the desk's calibrations. Scoring a file needs no installation, so none is made or migrated."""
    if not settings.database_url and not (settings.home / DATABASE_FILE).exists():
        return []
    try:
        with closing(Database(database_url(settings))) as database, database.read() as connection:
            return calibrations.load(connection) if calibrations.can_exist(connection) else []
    except Unavailable as error:
        note(f"{error} Scoring with the model's own thresholds.")
        return []
