"""Logging for the long-running processes."""

import json
import logging
import re
from datetime import UTC, datetime

from newswinnow.settings import Settings

# A redirect to a sign-in page may carry the whole address, percent-encoded.
_CREDENTIALS = re.compile(
    r"(?<=://)[^/\s]*@|((?:[?&]|%3F|%26)(?:(?:access_|api[_-]?)?(?:key|token)|password)(?:=|%3D))[^&\s]+",
    re.I,
)


def redact(text: str) -> str:
    """Hide the credentials of any URL in `text`."""
    return _CREDENTIALS.sub(lambda found: f"{found[1]}***" if found[1] else "***@", text)


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


class _Json(_Text):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        return json.dumps(
            {
                "time": time,
                "level": record.levelname,
                "logger": record.name,
                "message": super().format(record),
            }
        )


def configure_logs(settings: Settings) -> None:
    """Our own messages from INFO up, and libraries' from WARNING up, to standard error."""
    handler = logging.StreamHandler()
    text = _Text("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
    handler.setFormatter(_Json() if settings.log_format == "json" else text)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of any request that has to wait
    for package in ("newswinnow", "admin_frontend"):
        logging.getLogger(package).setLevel(logging.INFO)
