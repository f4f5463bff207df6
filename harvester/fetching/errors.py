"""How a problem travels inside the harvester. Callers only ever see the `Problem`."""

from collections.abc import Iterator
from contextlib import contextmanager

from harvester.errors import PageTooDeep, PageTooLarge
from harvester.results import Outcome, Problem

_TRANSIENT = {
    Outcome.BAD_CERTIFICATE,
    Outcome.UNREACHABLE,
    Outcome.TIMEOUT,
    Outcome.SERVER_ERROR,
    Outcome.RATE_LIMITED,
    Outcome.RENDERER_DOWN,
}


class FetchError(Exception):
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


def too_large(url: str, limit: int) -> FetchError:
    return FetchError(Outcome.TOO_LARGE, f"{url} is larger than {limit >> 20} MB.")


def garbled(url: str) -> FetchError:
    return FetchError(Outcome.SERVER_ERROR, f"The answer for {url} was cut off or garbled.")


def blocked(url: str) -> FetchError:
    return FetchError(Outcome.BLOCKED, f"{url} shows a consent wall or a bot check in place of the page.")


def unreachable(host: str, reason: str, option: str | None = None) -> FetchError:
    return FetchError(
        Outcome.UNREACHABLE, f"{host} could not be reached: {reason}.", host=host, option=option
    )


def timed_out(host: str, seconds: float, option: str | None = None) -> FetchError:
    message = f"{host} did not answer within {seconds:g} seconds."
    return FetchError(Outcome.TIMEOUT, message, host=host, option=option)


@contextmanager
def page_limits(url: str) -> Iterator[None]:
    """Turn a parser's refusals into a `FetchError` that names the address."""
    try:
        yield
    except (PageTooLarge, PageTooDeep) as error:
        outcome = Outcome.TOO_DEEP if isinstance(error, PageTooDeep) else Outcome.TOO_LARGE
        raise FetchError(outcome, str(error).replace("The page", url, 1)) from None
