"""What follows from a story's articles and history: its triggers, its rank, and its articles' labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from newswinnow.articles.store import articles, keeping
from newswinnow.labels import SourceRole
from newswinnow.reviews.history import Action, ActionKind, latest, standing_dismissal
from newswinnow.reviews.queues.scope import crossed_from
from newswinnow.reviews.standing_review import edit_since_review, rewrite_since_dismissal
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
from newswinnow.stories.origin import first_at_each_outlet, origin_of
from newswinnow.stories.store import stories
from newswinnow.stories.store.stories import DeskState
from newswinnow.stories.story import Copy, lead_of

_DERIVED_HERE = (TriggerKind.FLAG, TriggerKind.ASSIGNMENT, TriggerKind.EDIT, TriggerKind.CROSSING)
_FAINT = 0.3  # the strength of an edit that is not flagged, and of a crossing whose dates are in doubt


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
        *_crossing(copies),
    ]
    suspect = {each.article_id for each in triggers if each.kind in (TriggerKind.FLAG, TriggerKind.DEBUNKED)}
    edits = (_edit(connection, copy, history, copy.id in suspect) for copy in copies if not review)
    return [*with_answers(triggers, review, latest(history, ActionKind.DISMISS)), *filter(None, edits)]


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


def _crossing(copies: Sequence[Copy]) -> list[Trigger]:
    """Return a trigger on the first ordinary outlet's article, if one that is set aside was earlier."""
    firsts = first_at_each_outlet(copies) if len(copies) > 1 else []
    if not (role := crossed_from([copy.role for copy in firsts])):
        return []
    sender, taker = (next(each for each in firsts if each.role == own) for own in (role, SourceRole.ORDINARY))
    strength = _FAINT if origin_of([sender, taker]).uncertain else 1
    source = "a satire source" if role == SourceRole.SATIRE else "an unreliable source"
    raised_at = max(sender.seen, taker.seen)
    return [Trigger(TriggerKind.CROSSING, taker.id, taker.version, strength, source, raised_at)]


def _edit(connection: Connection, copy: Copy, history: Sequence[Action], is_suspect: bool) -> Trigger | None:
    """Return the trigger of an edit that nobody has seen, in a story for which no review holds.

    After a dismissal it takes a rewrite, of an article that is suspect or was once under a review.
    """
    edit = edit_since_review(connection, copy.id, copy.version, history)
    if standing_dismissal(history) and (edit or is_suspect):
        edit = rewrite_since_dismissal(connection, copy.id, copy.version, history)
    if not edit:
        return None
    strength = (copy.score or 0) if copy.flagged else _FAINT
    detail = f"marked {edit.action.label}" if edit.action.label else "dismissed"
    return Trigger(TriggerKind.EDIT, copy.id, copy.version, strength, detail, edit.seen)
