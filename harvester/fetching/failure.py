"""How a problem travels inside the harvester. Callers only ever see the `Problem`."""

from harvester.results import Outcome, Problem

_TRANSIENT = {
    Outcome.UNREACHABLE,
    Outcome.TIMEOUT,
    Outcome.SERVER_ERROR,
    Outcome.RATE_LIMITED,
    Outcome.RENDERER_DOWN,
}


class Failure(Exception):
    """An address gave nothing. `host` is set when no other address of that host would do better."""

    def __init__(
        self,
        outcome: Outcome,
        message: str,
        *,
        host: str | None = None,
        retry_after: float | None = None,
        option: str | None = None,
    ) -> None:
        super().__init__(message)
        self.problem = Problem(outcome, message, outcome in _TRANSIENT, retry_after, option)
        self.host = host


def too_large(url: str, limit: int) -> Failure:
    return Failure(Outcome.TOO_LARGE, f"{url} is larger than {limit >> 20} MB.")
