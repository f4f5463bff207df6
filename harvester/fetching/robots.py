"""robots.txt, as RFC 9309 reads it."""

import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import lru_cache

from cachetools import TTLCache
from protego import Protego

from harvester.fetching.engine import AGENT
from harvester.limits import MAX_CRAWL_DELAY, MAX_ROBOTS_BYTES

_KEEP_SECONDS = 6 * 3600
_KEEP_CHARACTERS = 32 << 20
_ENTRY_OVERHEAD = 1000
_NAMED_AGENT = re.compile(r"^[ \t]*user-agent[ \t]*:[ \t]*([a-z_-]+).*", re.IGNORECASE | re.MULTILINE)


@lru_cache(maxsize=256)  # parsed rules take many times the memory of their text
def _parse(text: str) -> Protego:
    """Protego matches agents by prefix, and would give us the rules for "news". The RFC compares tokens."""
    lines = "\n".join(text.splitlines())
    return Protego.parse(
        _NAMED_AGENT.sub(lambda line: f"user-agent: {AGENT if line[1].lower() == AGENT else 'other'}", lines)
    )


@dataclass(frozen=True, slots=True)
class Rules:
    text: str = ""

    @classmethod
    def read(cls, body: bytes) -> "Rules":
        return cls(body[:MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace"))

    def allows(self, url: str) -> bool:
        return _parse(self.text).can_fetch(url, AGENT)

    @property
    def delay(self) -> float:
        return min(_parse(self.text).crawl_delay(AGENT) or 0, MAX_CRAWL_DELAY)

    @property
    def sitemaps(self) -> list[str]:
        return list(_parse(self.text).sitemaps)


class RulesCache:
    """Each origin's rules. Threads that ask for them together share one download, or its failure."""

    def __init__(self, load: Callable[[str], Rules]) -> None:
        self._load = load
        self._known: TTLCache[str, Rules] = TTLCache(
            _KEEP_CHARACTERS, _KEEP_SECONDS, getsizeof=lambda rules: len(rules.text) + _ENTRY_OVERHEAD
        )
        self._loading: dict[str, Future[Rules]] = {}
        self._lock = threading.Lock()

    def get(self, origin: str) -> Rules:
        with self._lock:
            if rules := self._known.get(origin):
                return rules
            mine: Future[Rules] = Future()
            loading = self._loading.setdefault(origin, mine)
        if loading is not mine:
            return loading.result()
        try:
            rules = self._load(origin)
        except BaseException as error:
            mine.set_exception(error)
            raise
        else:
            mine.set_result(rules)
            with self._lock:
                self._known[origin] = rules
            return rules
        finally:
            with self._lock:
                del self._loading[origin]
