"""Matches and suggestions on an article's page, and who repeated a claim on a fact-check's."""

from flask import url_for
from flask.typing import ResponseReturnValue

from admin_frontend.current import database, user
from admin_frontend.errors import form_errors
from admin_frontend.forms import author
from admin_frontend.inputs import Input, read
from admin_frontend.pages.navigation import done
from admin_frontend.pages.reviews import rounds
from admin_frontend.pages.reviews.articles import page, show
from newswinnow.factchecks.matching import repetition, stored_articles
from newswinnow.factchecks.matching.match import MatchDecision, StoredMatch
from newswinnow.reviews import match_decisions

_DONE = {
    MatchDecision.REPEATS: "You confirmed that it repeats the claim.",
    MatchDecision.DISPUTES: "You confirmed that it disputes the claim.",
    MatchDecision.REJECTED: "You rejected the match.",
    None: "The decision on the match is taken back.",
}


class _Decision(Input):
    decision: MatchDecision | None = None
    whole_story: bool = False


@page.post("/matches/<int:factcheck_id>")
def decide_match(article_id: int, factcheck_id: int) -> ResponseReturnValue:
    with form_errors():
        given = read(_Decision)
        match_decisions.decide(database, article_id, factcheck_id, author=author(), **dict(given))
        return done(_DONE[given.decision], url_for(".show", article_id=article_id, **rounds.parameters()))
    return show(article_id)


@page.app_template_global()
def matches_of(article_id: int) -> list[StoredMatch]:
    return stored_articles.matches_of(database, article_id)


@page.app_template_global()
def decided_otherwise(match: StoredMatch) -> int:
    return match_decisions.count_decided_otherwise(database, match, user.id)


@page.app_template_global()
def suggestions_for(story_id: int | None) -> list[stored_articles.Suggestion]:
    return stored_articles.suggestions(database, story_id)


@page.app_template_global()
def repetition_of(factcheck_id: int) -> repetition.Repetition:
    return repetition.repetition_of(database, factcheck_id)
