"""Which stored fact-check an arriving one duplicates, and what the two make together."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from newswinnow.factchecks.factcheck import FactCheck, StoredFactCheck
from newswinnow.storage.keys import address_key, digest

MAX_APPEARANCES = 1000
_SHARED_WORDS = 0.6  # the share of its words, in order, that a corrected claim keeps


def page_key(factcheck: FactCheck) -> str | None:
    return address_key(factcheck.url) if factcheck.url else None


def claim_key(page: str | None, claim: str) -> str:
    """Return the identity of a fact-check: the key of its page, which may check several, and its claim."""
    return digest(page or "", claim.casefold())


def corrected(claim: str, others: Iterable[StoredFactCheck]) -> StoredFactCheck | None:
    """Return the fact-check of the same page whose claim this one rewords, if there is one."""
    words = claim.casefold().split()
    likeness = {
        other: SequenceMatcher(None, words, other.claim.casefold().split()).ratio() for other in others
    }
    likest = max(likeness, key=likeness.__getitem__, default=None)
    return likest if likest and likeness[likest] >= _SHARED_WORDS else None


def merged(stored: FactCheck, repeat: FactCheck) -> FactCheck:
    """Return the repeat, with what it leaves out taken from before. A poorer list thus erases nothing."""
    values = {name: value or getattr(stored, name) for name, value in repeat.values().items()}
    values["url"] = stored.url  # another spelling of it is no change
    values["appearances"] = tuple(dict.fromkeys(stored.appearances + repeat.appearances))[:MAX_APPEARANCES]
    return FactCheck(**values)
