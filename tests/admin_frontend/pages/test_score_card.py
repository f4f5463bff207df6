from detector import Status, Verdict
from tests.support.installation import add_article


def test_the_score_is_explained_in_an_editors_words_before_the_models_are_named(one_machine, visitor):
    stages = {"committee": 0.71, "misrobaerta": 0.9984}
    article = add_article(one_machine, verdict=Verdict(Status.SCORED, "own", 0.9971, True, stages=stages))
    plain, _, technical = visitor.get(f"/articles/{article}").text.partition("Technical details")
    assert all(words in plain for words in ("0.997", "Tone and style", "0.998", "Wording, for its subject"))
    assert "MisRoBÆRTa" not in plain
    assert "“Tone and style” is the score of MisRoBÆRTa." in technical
