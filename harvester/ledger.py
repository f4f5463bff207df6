"""Whose turn it is at each host."""

from typing import Protocol


class HostLedger(Protocol):
    """One moment for each host before which nobody may ask it. Kept in a database, it binds every worker."""

    def acquire(self, host: str, seconds: float) -> float:
        """Hold a free host for at most `seconds` and return 0, or return the seconds until it is free."""

    def release(self, host: str, pause: float) -> None:
        """Let the next request to a held host start `pause` seconds from now."""
