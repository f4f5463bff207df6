"""Which worker runs which jobs."""

from enum import StrEnum

from newswinnow.pipeline.desk_tasks import Matching, Notifying, Previewing, StoryKeeping
from newswinnow.pipeline.harvesting import Harvesting
from newswinnow.pipeline.indexing import Indexing
from newswinnow.pipeline.scoring import Scoring
from newswinnow.pipeline.task import Task
from newswinnow.pipeline.text_scoring import TextScoring


class Queue(StrEnum):
    HARVEST = "harvest"
    DETECT = "detect"


# Only scoring needs the model, so everything else goes on while that is missing or behind.
TASKS: dict[Queue, tuple[type[Task], ...]] = {
    Queue.HARVEST: (Harvesting, Indexing, StoryKeeping, Matching, Notifying, Previewing),
    Queue.DETECT: (Scoring, TextScoring),
}
