"""Telling an analyst what their actions did, with a button that takes them back."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from flask import flash, url_for

from admin_frontend.wording import counted
from newswinnow.reviews.history import Action, ActionKind, deed_of, noun_for


def report(done: Sequence[Action], endpoint: str, **where: Any) -> None:
    """Flash what a batch of actions did. `endpoint` is the view that undoes it."""
    flash(
        _undone(done) if done[0].kind == ActionKind.UNDO else _done(done),
        url_for(endpoint, action=done[0].id, **where),
    )


def _done(done: Sequence[Action]) -> str:
    by_hand = [action for action in done if action.kind != ActionKind.SPLIT]
    stories, title = len({action.article_id for action in by_hand}), done[0].title
    if stories > 1:
        subject = counted(stories, "story", "stories")
    else:
        subject = f"“{shorten(title, 70, placeholder='…')}”" if title else "the story"
    first, *others = {action.kind: action for action in by_hand}.values()
    deeds = [deed_of(first, subject), *(deed_of(other, "them" if stories > 1 else "it") for other in others)]
    left_out = " Reprints with text that you did not read are now a story of their own."
    return f"You {' and '.join(deeds)}.{left_out if len(by_hand) < len(done) else ''}"


def _undone(undos: Sequence[Action]) -> str:
    by_hand = [undo for undo in undos if undo.target_kind != ActionKind.SPLIT]
    nouns = " and ".join(dict.fromkeys(noun_for(undo.target_kind) for undo in by_hand))
    stories = len({undo.article_id for undo in by_hand})
    return f"You took back {nouns}{f' of {stories:,} stories' if stories > 1 else ''}."
