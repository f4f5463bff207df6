"""Why a story waits in the queue, and how high. A new reason is a member of `TriggerKind` and its rule."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum

from newswinnow.labels import Label
from newswinnow.moments import now
from newswinnow.reviews.history import Action
from newswinnow.stories.story import Copy, count_outlets

HALF_LIFE = timedelta(days=2)
SPREAD_POWER = 1 / 3  # eight outlets count twice as much as one
_FURTHEST_BACKDATING = timedelta(days=7)  # so that a wrong date cannot bury a story for good
_LEAST_WEIGHT = 0.01  # that of a story with no reason, which only a search puts in a queue


class TriggerKind(StrEnum):
    FLAG = "flag"
    DEBUNKED = "debunked"
    EDIT = "edit"
    CROSSING = "crossing"
    ASSIGNMENT = "assignment"
    TIP = "tip"


@dataclass(frozen=True, slots=True)
class TriggerRule:
    """`words` may hold `{detail}`. An `urgent` trigger is in the main queue whatever its source's role.

    One that `renews` makes the story as fresh as itself. One that is first raised after a review brings the
    story back if that review's label is in `reopens`.
    """

    weight: float
    words: str
    urgent: bool = False
    renews: bool = False
    reopens: Collection[Label] = ()


RULES = {
    TriggerKind.FLAG: TriggerRule(1, "Worded like known misinformation"),
    TriggerKind.DEBUNKED: TriggerRule(3, "{detail}", urgent=True, reopens=(Label.CREDIBLE, Label.UNSURE)),
    TriggerKind.EDIT: TriggerRule(1.5, "Edited since it was {detail}", renews=True),
    TriggerKind.CROSSING: TriggerRule(1, "Spread from {detail} to an ordinary one"),
    TriggerKind.ASSIGNMENT: TriggerRule(
        0.5, "Assigned by {detail}", urgent=True, renews=True, reopens=tuple(Label)
    ),
    TriggerKind.TIP: TriggerRule(
        1.5, "Sent in as a tip by {detail}", urgent=True, renews=True, reopens=(Label.UNSURE,)
    ),
}


@dataclass(frozen=True, slots=True)
class Trigger:
    """One reason to look at an article. `strength` runs from 0 to 1. An article has one of each kind."""

    kind: TriggerKind
    article_id: int
    version: int
    strength: float
    detail: str = ""
    raised_at: datetime = field(default_factory=now)
    answered: bool = False  # by a review or a dismissal

    @property
    def rule(self) -> TriggerRule:
        return RULES[self.kind]

    @property
    def weight(self) -> float:
        return self.rule.weight * self.strength

    @property
    def words(self) -> str:
        return self.rule.words.format(detail=self.detail)


def as_first_raised(wanted: Iterable[Trigger], stored: Iterable[Trigger]) -> list[Trigger]:
    """Return the wanted triggers. Those that were raised before keep their time, and their answer."""
    earlier = {(trigger.article_id, trigger.kind): trigger for trigger in stored}
    pairs = ((trigger, earlier.get((trigger.article_id, trigger.kind), trigger)) for trigger in wanted)
    return [replace(new, raised_at=old.raised_at, answered=old.answered) for new, old in pairs]


def with_answers(
    triggers: Sequence[Trigger], review: Action | None, dismissal: Action | None
) -> list[Trigger]:
    """Return a story's triggers, with the kinds that its review or its dismissal has dealt with answered."""
    answered = {
        trigger.kind
        for trigger in triggers
        if (review and (trigger.raised_at <= review.at or review.label not in trigger.rule.reopens))
        or (dismissal and trigger.raised_at <= dismissal.at)
    }
    return [replace(trigger, answered=trigger.kind in answered) for trigger in triggers]


def reasons_among(triggers: Iterable[Trigger]) -> list[Trigger]:
    """Return the strongest unanswered trigger of each kind, the weightiest first."""
    strongest: dict[TriggerKind, Trigger] = {}
    for trigger in sorted(triggers, key=lambda trigger: -trigger.weight):
        if not trigger.answered:
            strongest.setdefault(trigger.kind, trigger)
    return list(strongest.values())


def rank(reasons: Sequence[Trigger], copies: Sequence[Copy]) -> float:
    """Return a story's place in any queue, where higher comes first.

    Its priority is the weight of its reasons times its spread, and halves with each `HALF_LIFE` since its
    latest article or renewal. That is kept as a logarithm, in which the passing of time changes no order.
    """
    weight = max(sum(reason.weight for reason in reasons), _LEAST_WEIGHT)
    moments = [max(copy.appeared_at, copy.seen - _FURTHEST_BACKDATING) for copy in copies]
    moments += [reason.raised_at for reason in reasons if reason.rule.renews]
    half_lives = max(moments).timestamp() / HALF_LIFE.total_seconds()
    return math.log2(weight * count_outlets(copies) ** SPREAD_POWER) + half_lives
