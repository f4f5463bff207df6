"""What follows from a story's articles and history: its triggers, its rank, and its articles' labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from newswinnow.articles.store import articles, keeping
from newswinnow.reviews.history import Action, ActionKind, latest
from newswinnow.reviews.standing_review import edit_since_review
from newswinnow.reviews.store import trigger_rows
from newswinnow.reviews.triggers import (
    Trigger,
    TriggerKind,
    as_first_raised,
    rank,
    reasons_among,
    with_answers,
)
from newswinnow.storage.database import Connection
from newswinnow.stories.store import stories
from newswinnow.stories.store.stories import DeskState
from newswinnow.stories.story import Copy, lead_of

_DERIVED_HERE = (TriggerKind.FLAG, TriggerKind.ASSIGNMENT, TriggerKind.EDIT)
_UNFLAGGED_EDIT = 0.3  # its strength


def save(
    connection: Connection,
    reviews: Mapping[int, Action | None],
    copies: Mapping[int, Sequence[Copy]],
    histories: Mapping[int, Sequence[Action]],
    before: Mapping[int, DeskState],
) -> None:
    """Write whatever has changed for the stories in `reviews`, which has the review that holds for each."""
    stored = trigger_rows.by_story(connection, reviews)
    wanted: list[Trigger] = []
    outdated: dict[str | None, list[int]] = defaultdict(list)
    states, evidence = {}, []
    for story_id, review in reviews.items():
        own, history, old = copies[story_id], histories[story_id], before[story_id]
        triggers = _triggers(connection, review, own, history, stored[story_id])
        wanted += triggers
        if (state := _state(review, triggers, own, history)) != old:
            states[story_id] = state
        label = review.label if review else None
        searches_differ = (state.assignee_id, state.dismissed) != (old.assignee_id, old.dismissed)
        outdated[label] += [copy.id for copy in own if searches_differ or copy.review != label]
        if review or state.assignee_id:
            evidence += [copy.id for copy in own]
    trigger_rows.save(connection, [trigger for each in stored.values() for trigger in each], wanted)
    stories.save_desk_states(connection, states)
    for label, article_ids in outdated.items():
        if article_ids:
            articles.change(connection, article_ids, review=label)
    keeping.keep(connection, evidence)


def _triggers(
    connection: Connection,
    review: Action | None,
    copies: Sequence[Copy],
    history: Sequence[Action],
    stored: Sequence[Trigger],
) -> list[Trigger]:
    triggers = [
        *(trigger for trigger in stored if trigger.kind not in _DERIVED_HERE),
        *as_first_raised(_flags(copies), stored),
        *_assignment(copies, history),
        *(() if review else _edits(connection, copies, history)),
    ]
    return with_answers(triggers, review, latest(history, ActionKind.DISMISS))


def _state(
    review: Action | None, triggers: Sequence[Trigger], copies: Sequence[Copy], history: Sequence[Action]
) -> DeskState:
    assignment, reasons = latest(history, ActionKind.ASSIGN), reasons_among(triggers)
    return DeskState(
        review_id=review.id if review else None,
        assignee_id=assignment.assignee.id if assignment and assignment.assignee else None,
        dismissed=bool(latest(history, ActionKind.DISMISS)) and not (review or reasons),
        waiting=bool(reasons),
        urgent=any(reason.rule.urgent for reason in reasons),
        rank=rank(reasons, copies),
        queued_at=min((trigger.raised_at for trigger in triggers), default=None),
    )


def _flags(copies: Sequence[Copy]) -> list[Trigger]:
    return [
        Trigger(TriggerKind.FLAG, each.id, each.version, each.score or 0) for each in copies if each.flagged
    ]


def _assignment(copies: Sequence[Copy], history: Sequence[Action]) -> list[Trigger]:
    action, lead = latest(history, ActionKind.ASSIGN), lead_of(copies)
    if not (action and action.assignee):
        return []
    return [Trigger(TriggerKind.ASSIGNMENT, lead.id, lead.version, 1, action.user.name, action.at)]


def _edits(connection: Connection, copies: Sequence[Copy], history: Sequence[Action]) -> list[Trigger]:
    return [
        Trigger(
            TriggerKind.EDIT,
            copy.id,
            copy.version,
            (copy.score or 0) if copy.flagged else _UNFLAGGED_EDIT,
            edit.review.label or "",
            edit.seen,
        )
        for copy in copies
        if (edit := edit_since_review(connection, copy.id, copy.version, history))
    ]
