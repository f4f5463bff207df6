"""The matches of a text that is not stored, each with its fact-check."""

from collections.abc import Sequence

from detector.claims import ClaimMatch, NewsText
from newswinnow.factchecks.matching.match import Match, is_debunked, standing_stance
from newswinnow.factchecks.store import factchecks
from newswinnow.storage.database import Database
from newswinnow.storage.keys import address_key


def described(database: Database, text: NewsText, found: Sequence[ClaimMatch]) -> list[Match]:
    """Return the matches by the rules that hold for a stored article."""
    with database.read() as connection:
        checks = factchecks.load(connection, [int(each.claim) for each in found])
    by_checker = any(each.url and address_key(each.url) == text.url for each in checks.values())
    paired = [(each, checks[int(each.claim)]) for each in found]
    return [
        Match(
            factcheck=factcheck,
            score=each.score,
            stance=stance,
            debunked=is_debunked(stance, factcheck),
            listed=each.listed,
            passage=text.body[each.start : each.end],
            start=each.start,
            end=each.end,
        )
        for each, factcheck in paired
        if (stance := standing_stance(each.stance, factcheck, by_checker))
    ]
