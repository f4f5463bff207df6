"""Score texts for their likeness to known misinformation.

>>> from detector import Detector
>>> [verdict] = Detector.load().score([article_body])
"""

from typing import TYPE_CHECKING

from detector.errors import DetectorError, DeviceFailure
from detector.scoring.verdict import Calibration, Passage, Status, Verdict

if TYPE_CHECKING:
    from detector.scoring.detector import Detector

__all__ = ["Calibration", "Detector", "DetectorError", "DeviceFailure", "Passage", "Status", "Verdict"]


def __getattr__(name: str) -> type:
    # Importing torch takes seconds, so only those who score pay for it.
    if name == "Detector":
        from detector.scoring.detector import Detector

        return Detector
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
