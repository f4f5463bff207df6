"""What every task of the platform has at hand."""

from detector import DeviceFailure
from newswinnow.installation import Installation
from newswinnow.jobs.task import Task
from newswinnow.pipeline.engines import Engines


class PipelineTask(Task):
    fatal = (DeviceFailure,)  # only a new process can use the device again

    def __init__(self, installation: Installation, engines: Engines) -> None:
        self.installation, self.database, self.engines = installation, installation.database, engines

    @property
    def model(self) -> str | None:
        return self.engines.model

    def interrupt(self) -> None:
        self.engines.close()
