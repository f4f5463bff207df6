"""What the tasks of one worker share: a crawler, a detector and a matcher, each loaded at first need."""

import gc
import threading
from typing import TYPE_CHECKING

from harvester.errors import HarvesterError
from newswinnow.articles.scoring import calibrated, load_detector
from newswinnow.errors import Unavailable
from newswinnow.factchecks.matching.engine import MatchingEngine, load_engine
from newswinnow.installation import Installation
from newswinnow.sources.store.hosts import SharedLedger

if TYPE_CHECKING:
    from detector import Detector
    from harvester import Harvester


class Engines:
    """Asking for an engine that cannot be loaded raises `Unavailable`, and the next asking tries again."""

    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._loading = threading.Lock()
        self._harvester: Harvester | None = None
        self._detector: Detector | None = None
        self._matching: MatchingEngine | None = None

    @property
    def harvester(self) -> "Harvester":
        with self._loading:
            if self._harvester is None:
                from harvester import Harvester

                # By default, collecting the objects of hundreds of waiting runs takes an eighth of a crawl.
                gc.set_threshold(10_000, 5, 5)
                settings, database = self._installation.settings, self._installation.database
                try:
                    self._harvester = Harvester(settings.harvester_options(), SharedLedger(database))
                except HarvesterError as error:
                    raise Unavailable(str(error)) from error
            return self._harvester

    @property
    def detector(self) -> "Detector":
        if self._detector is None:  # once it is loaded, it does not wait for the matcher's download
            with self._loading:
                self._detector = self._detector or load_detector(self._installation.settings)
        return calibrated(self._detector, self._installation.database)

    @property
    def matching(self) -> MatchingEngine:
        if self._matching is None:
            with self._loading:
                database, settings = self._installation.database, self._installation.settings
                self._matching = self._matching or load_engine(database, settings)
        return self._matching

    @property
    def model(self) -> str | None:
        """The detector's version, once it is loaded."""
        return self._detector.version if self._detector else None

    def close(self) -> None:
        """Cut short the requests in flight."""
        if self._harvester:
            self._harvester.close()
