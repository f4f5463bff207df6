"""Writing many documents at once, and reading the server's answer to each."""

import time
from collections.abc import Callable, Iterator

from newswinnow.errors import Unavailable
from newswinnow.search.elastic.server import MISSING_INDEX, PAUSES, Server, reason

_MAX_BYTES = 10_000_000  # the server refuses a whole request of over 100 MB
_SUPERSEDED = "version_conflict_engine_exception"
# By type, since status 400 also stands for a closed index, which is no fault of the document.
_BAD_DOCUMENT = ("document_parsing_exception", "mapper_parsing_exception", "strict_dynamic_mapping_exception")


def send(
    server: Server, target: str, actions: dict[int, str], make_index: Callable[[], None]
) -> dict[int, str]:
    """Send each article's action until it is taken or refused for good, and return the refusals."""
    refused, trouble = {}, ""
    for pause in (0, *PAUSES):
        if actions:
            time.sleep(pause)
        items = [
            item
            for lines in _bounded(list(actions.values()))
            for item in server.ask("POST", target, lines)["items"]
        ]
        for article_id, item in list(zip(actions, items, strict=True)):
            [result] = item.values()
            fault = result.get("error", {}).get("type")
            if fault in _BAD_DOCUMENT:
                refused[article_id] = f"The search server refused it: {reason(result['error'])}"
            elif fault not in (None, _SUPERSEDED):
                trouble = reason(result["error"])
                continue
            del actions[article_id]
        if not actions:
            return refused
        if trouble.startswith(MISSING_INDEX):
            make_index()
    raise Unavailable(f"The search server takes no writes: {trouble}.")


def _bounded(lines: list[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for line in lines:
        if chunk and size + len(line) > _MAX_BYTES:
            yield chunk
            chunk, size = [], 0
        chunk.append(line)
        size += len(line)
    if chunk:
        yield chunk
