"""Sending messages through apprise. A destination's URL is a secret: only recipients' names leave here."""

import logging
import re
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from newswinnow.errors import InvalidInput, NewswinnowError
from newswinnow.storage.keys import digest

if TYPE_CHECKING:
    from apprise import NotifyBase

MAX_URL = 2000
_PATIENCE_SECONDS = 30  # for each answer; apprise's own 4 would take a slow receiver's yes for a no
_TIMEOUT_SECONDS = 90  # for a whole message
_WHOLE = "The destination"
# For the services whose recipients can fail one by one, the attribute that lists them.
_RECIPIENT_LISTS = {
    "NotifyEmail": "targets",
    "NotifyMattermost": "targets",
    "NotifySlack": "channels",
    "NotifyTelegram": "targets",
}

# Their warnings quote addresses, tokens and all.
logging.getLogger("apprise").propagate = False
logging.getLogger("apprise").setLevel(logging.DEBUG)  # at which it says why a connection failed
logging.getLogger("urllib3.connection").setLevel(logging.ERROR)


class Undelivered(NewswinnowError):
    """A recipient did not take a message."""


class Rejected(Undelivered):
    """A recipient objected to what a message holds, and might take another."""


class Unreachable(Undelivered):
    """The service itself is down or refuses the login, so its other recipients need no try."""


# What apprise logs can quote the URL, so a failure is told in the words of the first pattern that fits.
_FAILURES = [
    (r"error=(3\d\d)\b", Undelivered, "answered with a redirect (HTTP status {}), which is not followed"),
    (r"error=(400|413|422)\b", Rejected, "rejected a message with HTTP status {}"),
    (r"error=([1-5]\d\d)\b", Undelivered, "answered with HTTP status {}"),
    (r"\((53[045]), b", Undelivered, "got nothing: the mail server refused the login (SMTP status {})"),
    (r"Exception: \((55[024]), b", Rejected, "rejected a message with SMTP status {}"),
    (r"\(([45]\d\d), b", Undelivered, "was refused with SMTP status {}"),
    ("CERTIFICATE_VERIFY_FAILED", Undelivered, "got nothing: the server's certificate is not trusted"),
    ("timed out", Undelivered, "could not be reached, or did not answer in time"),
    ("", Undelivered, "could not be reached, or refused the message"),
]


@dataclass(frozen=True, slots=True)
class Message:
    """`title` and `body` are plain text. A message that is sent again has the same `id`."""

    id: str
    title: str
    body: str
    alerts: tuple[dict[str, int | None], ...] = ()  # for a program to read


@dataclass(frozen=True, slots=True)
class Recipient:
    """One mailbox or channel of a destination. Its `key` outlasts a change to the rest of the URL."""

    key: str
    name: str
    service: "NotifyBase"
    taken: list[str] = field(default_factory=list)  # the ids of the messages that it has accepted

    @property
    def room(self) -> int:
        """How many characters the service takes in one message."""
        return self.service.body_maxlen

    def send(self, message: Message) -> None:
        """Raise `Undelivered` unless the recipient takes the message."""
        from apprise import Apprise, NotifyFormat

        _identify(self.service, message)
        with Apprise(self.service).notify(
            message.body,
            message.title,
            body_format=NotifyFormat.TEXT,
            timeout=_TIMEOUT_SECONDS,
            log_level=logging.DEBUG,
        ) as result:
            if result:
                self.taken.append(message.id)
                return
            # The other debug lines quote the message, which could say anything.
            logged = " ".join(
                entry.message
                for entry in result.logs()
                if entry.level not in ("DEBUG", "INFO") or entry.message.startswith("Socket Exception")
            )
        for pattern, failure, words in _FAILURES:
            if found := re.search(pattern, logged):
                what = words.format(*found.groups())
                if "connection error" in logged.lower():
                    raise Unreachable(f"{_WHOLE} {what}.")
                raise failure(f"{self.name} {what}.")


def check(url: str) -> str:
    """Return the URL without surrounding space, or raise `InvalidInput` if nothing can be sent to it."""
    url = url.strip()
    if mistyped := getattr(_service(url), "invalid_targets", None):
        raise InvalidInput(f"{len(mistyped)} of the recipients in that URL cannot be read as an address.")
    return url


def recipients(url: str) -> list[Recipient]:
    service: Any = _service(url)
    kind = type(service).__name__
    if kind == "NotifyEmail":  # apprise would send each copy once for every `to`
        service.targets += [(False, address) for address in sorted(service.cc | service.bcc)]
        service.cc, service.bcc = set(), set()
    attribute = _RECIPIENT_LISTS.get(kind, "")
    named = {_name_of(kind, target): target for target in getattr(service, attribute, ()) if target}
    found = []
    for name, target in named.items():
        alone = copy(service)
        setattr(alone, attribute, [target])
        found.append(Recipient(digest(name.lower()), name, alone))
    return found or [Recipient("", _WHOLE, service)]


def _name_of(kind: str, target: Any) -> str:
    if kind == "NotifyEmail":
        return str(target[1])
    return " ".join(str(part) for part in target if part) if isinstance(target, tuple) else str(target)


def _identify(service: Any, message: Message) -> None:
    """Put the message's id where a program can read it, so that it can tell a repeat."""
    match type(service).__name__:
        case "NotifyJSON":
            service.payload_extras |= {"id": message.id, "alerts": message.alerts}
        case "NotifyEmail":
            service.headers = service.headers | {"X-Newswinnow-Id": message.id}


def _service(url: str) -> "NotifyBase":
    from apprise import Apprise, AppriseAsset, OverflowMode

    # A POST that is redirected becomes a GET without the message, whose 200 would pass for a delivery.
    asset = AppriseAsset(
        app_id="newswinnow",
        app_desc="newswinnow",
        interpret_emojis=False,
        http_redirects=False,
        service_timeout=_TIMEOUT_SECONDS,
    )
    service = Apprise.instantiate(url, asset=asset) if len(url) <= MAX_URL and url.isprintable() else None
    if service is None or not service.enabled:
        raise InvalidInput(
            "That is not the URL of a service that apprise can notify, such as mailtos://user:password@host, "
            "jsons://host/path for a webhook, or slack://token/token/token."
        )
    if service.overflow_mode == OverflowMode.UPSTREAM:  # or a chat would refuse a long message every time
        service.overflow_mode = OverflowMode.SPLIT
    for timeout in ("socket_connect_timeout", "socket_read_timeout"):
        if timeout not in vars(service):  # unless the URL sets it
            setattr(service, timeout, _PATIENCE_SECONDS)
    return service
