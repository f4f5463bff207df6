"""Sending one message through apprise. A destination's URL is a secret, and leaves here in no form."""

import logging
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from newswinnow.errors import InvalidInput, NewswinnowError

if TYPE_CHECKING:
    from apprise import NotifyBase

MAX_URL = 2000
_TIMEOUT_SECONDS = 15
_HTTP_STATUS = re.compile(r"error=([1-5]\d\d)\b")

# Their warnings quote addresses, tokens and all.
logging.getLogger("apprise").propagate = False
logging.getLogger("urllib3.connection").setLevel(logging.ERROR)


class Undelivered(NewswinnowError):
    """The destination did not take a message."""


@dataclass(frozen=True, slots=True)
class Message:
    """Both parts are plain text."""

    title: str
    body: str


def check(url: str) -> str:
    url = url.strip()
    _service(url)
    return url


def send(url: str, message: Message) -> None:
    from apprise import Apprise, NotifyFormat

    with Apprise(_service(url)).notify(
        message.body, message.title, body_format=NotifyFormat.TEXT, timeout=_TIMEOUT_SECONDS
    ) as result:
        if result:
            return
        status = _HTTP_STATUS.search(" ".join(entry.message for entry in result.logs()))
    raise Undelivered(
        f"The destination answered with HTTP status {status[1]}."
        if status
        else "The destination could not be reached, or refused the message."
    )


def _service(url: str) -> "NotifyBase":
    from apprise import Apprise, AppriseAsset, OverflowMode

    asset = AppriseAsset(app_id="newswinnow", app_desc="newswinnow", interpret_emojis=False)
    service = Apprise.instantiate(url, asset=asset) if len(url) <= MAX_URL and url.isprintable() else None
    if service is None or not service.enabled:
        raise InvalidInput(
            "That is not the URL of a service that apprise can notify, such as mailtos://user:password@host, "
            "jsons://host/path for a webhook, or slack://token/token/token."
        )
    if service.overflow_mode == OverflowMode.UPSTREAM:  # or a chat would refuse a long digest every time
        service.overflow_mode = OverflowMode.SPLIT
    return service
