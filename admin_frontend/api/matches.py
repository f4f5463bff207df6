"""Matches, the articles that say the same, and readers' tips."""

from typing import Any

from apiflask import APIBlueprint
from pydantic import Field, StrictBool

from admin_frontend.api.schemas import Write, answer, like, many
from admin_frontend.current import database, user
from admin_frontend.inputs import Input, Text
from newswinnow.articles.tips import MAX_TIP
from newswinnow.factchecks.matching import lookup, repetition, stored_articles
from newswinnow.factchecks.matching.match import MatchDecision, StoredMatch
from newswinnow.reviews import dossier, match_decisions, tips

api = APIBlueprint("api_matches", __name__, tag="Matches and tips")

ArticleMatch = like(StoredMatch, "ArticleMatch")


class MatchChange(Write):
    decision: MatchDecision | None = Field(description="Null takes the decision back.")
    whole_story: StrictBool = Field(False, description="Also for the story's other articles that match it.")


class Tip(Input):
    tip: Text = Field(min_length=1, max_length=MAX_TIP, description="An address, or text.")


@api.get("/articles/<int:article_id>/matches")
@api.output(many("ArticleMatches", ArticleMatch))
def list_matches(article_id: int) -> Any:
    """List the fact-checks that an article matches"""
    return {"items": stored_articles.matches_of(database, dossier.get(database, article_id).article.id)}


@api.put("/articles/<int:article_id>/matches/<int:factcheck_id>")
@api.input(MatchChange, arg_name="given")
@api.output(ArticleMatch)
def decide_match(article_id: int, factcheck_id: int, given: MatchChange) -> Any:
    """Confirm or reject a match

    `repeats` and `disputes` confirm it, with that stance. `seen` may hold `decision`, `claim` and `passage`.
    """
    return match_decisions.decide(
        database, article_id, factcheck_id, given.decision, given.author(), given.whole_story
    )


@api.get("/articles/<int:article_id>/similar")
@api.output(many("Suggestions", like(stored_articles.Suggestion)))
def list_similar(article_id: int) -> Any:
    """List likely rewrites and translations that are not in the article's story"""
    return {
        "items": stored_articles.suggestions(database, dossier.get(database, article_id).article.story_id)
    }


@api.get("/factchecks/<int:factcheck_id>/repeats")
@api.output(like(repetition.Repetition))
def get_repeats(factcheck_id: int) -> Any:
    """See which outlets repeated a claim, and which did so after its fact-check"""
    return repetition.repetition_of(database, factcheck_id)


@api.post("/lookup")
@api.input(Tip, arg_name="given")
@api.output(like(lookup.TipFindings))
def look_up(given: Tip) -> Any:
    """Look up a tip

    Its verdict, its matches, and the stored articles like it, from the workers. Nothing is kept.
    """
    return lookup.look_up(database, given.tip)


@api.post("/tips")
@api.input(Tip, arg_name="given")
@api.output(answer("SavedTip", article_id=int), 201)
def save_tip(given: Tip) -> Any:
    """Save a tip to the queue"""
    return {"article_id": tips.save_tip(database, given.tip, user)}
