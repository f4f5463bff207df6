"""The record of what analysts did, as plain values, and what a story's history says of it now."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from newswinnow.accounts.users import Person
from newswinnow.moments import ago


class ActionKind(StrEnum):
    REVIEW = "review"
    DISMISS = "dismiss"
    ASSIGN = "assign"
    NOTE = "note"
    SEPARATE = "separate"  # by hand
    SPLIT = "split"  # of the articles that a review does not cover, in the name of its author
    JOIN = "join"
    UNDO = "undo"


@dataclass(frozen=True, slots=True)
class Move:
    """The articles and actions that left a story or, if `merged`, entered one. `others` were in that story.

    The first of `articles` gives its id to the story that they form apart from the others.
    """

    merged: bool
    articles: list[int]
    others: list[int]
    actions: list[int]
    sampled: bool = False


@dataclass(frozen=True, slots=True)
class Action:
    """`label` is the one that a review gave, a join shared or an undo took back. `title` is `version`'s.

    Actions that were made at once have the id of the first as `batch_id`. `target_id` is the action that an
    undo takes back, or the review that caused a split. `other_article_id` is across a split or a join.
    """

    id: int
    at: datetime
    user: Person
    kind: str
    article_id: int
    version: int
    title: str | None
    label: str | None
    note: str
    assignee: Person | None
    undone: bool
    story_id: int
    flagged: bool
    batch_id: int
    target_id: int | None
    target_kind: str | None
    other_article_id: int | None

    @property
    def can_be_undone(self) -> bool:
        """A split goes with its review, and the first release kept too little of its own undos and splits."""
        unrecorded = {ActionKind.UNDO: not self.target_id, ActionKind.SEPARATE: not self.other_article_id}
        return not (self.undone or self.kind == ActionKind.SPLIT or unrecorded.get(ActionKind(self.kind)))


_WORDS = {
    ActionKind.DISMISS: ("dismissed {it}", "a dismissal"),
    ActionKind.NOTE: ("wrote a note on {it}", "a note"),
    ActionKind.SEPARATE: ("made {it} a story of its own", "a split"),
    ActionKind.SPLIT: (
        "had not read the text of some articles, which became a story of their own",
        "a split",
    ),
    ActionKind.JOIN: ("joined {it} to another story", "a join"),
    ActionKind.REVIEW: ("marked {it} {label}", "a review"),
    ActionKind.ASSIGN: ("assigned {it} to {assignee}", "an assignment"),
    ActionKind.UNDO: ("took back {target}", "an undo"),
}  # what its author did, and what it is called


def latest(history: Iterable[Action], *kinds: ActionKind) -> Action | None:
    """Return the newest action of those kinds that has not been taken back."""
    in_force = (action for action in history if action.kind in kinds and not action.undone)
    return max(in_force, key=lambda action: action.id, default=None)


def standing_dismissal(history: Iterable[Action]) -> Action | None:
    """Return the story's dismissal, unless it has been reviewed since."""
    last = latest(history, ActionKind.REVIEW, ActionKind.DISMISS)
    return last if last and last.kind == ActionKind.DISMISS else None


def note_taken_back(newest_first: Sequence[Action], user_id: int) -> str:
    """Return the note of what the user has just undone, so that they need not type it again."""
    undos = (each for each in newest_first if each.batch_id == newest_first[0].batch_id)
    undone = {each.target_id for each in undos if each.kind == ActionKind.UNDO and each.user.id == user_id}
    notes = (each.note for each in newest_first if each.id in undone and each.user.id == user_id)
    return next(filter(None, notes), "")


def noun_for(kind: str | None) -> str:
    """Return what an action of that kind is called. An undo that names no kind was of a review."""
    return _WORDS[ActionKind(kind or ActionKind.REVIEW)][1]


def deed_of(action: Action, it: str = "it") -> str:
    """Return what the action's author did, as in `marked it credible`."""
    assignee, target = action.assignee.name if action.assignee else "nobody", noun_for(action.target_kind)
    return _WORDS[ActionKind(action.kind)][0].format(
        it=it, label=action.label, assignee=assignee, target=target
    )


def who_did_what(action: Action) -> str:
    """Return a sentence that says who made the action, what it was, and when."""
    return f"{action.user.name} {deed_of(action)} {ago(action.at)}."
