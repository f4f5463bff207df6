"""The one loaded model of a detect worker, at which its tasks take turns."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from detector.verdict import Verdict
from newswinnow.installation import Installation
from newswinnow.pipeline.task import Task
from newswinnow.texts import load_detector

if TYPE_CHECKING:
    from detector import Detector

_loaded: "WeakKeyDictionary[Installation, Detector]" = WeakKeyDictionary()
_loading, _scoring = threading.Lock(), threading.Lock()


class Judging(Task):
    """A task that needs the model."""

    @property
    def detector(self) -> "Detector":
        with _loading:
            if self.installation not in _loaded:
                _loaded[self.installation] = load_detector(self.installation.settings)
            return _loaded[self.installation]

    def prepare(self) -> None:
        self.model = self.detector.version

    def score(self, texts: Sequence[str]) -> list[Verdict]:
        with _scoring:  # tokenizers and inference sessions are not made for two threads
            return list(self.detector.score(list(texts)))
