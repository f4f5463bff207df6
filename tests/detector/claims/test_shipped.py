"""The real networks with the shipped weights, on invented claims and texts."""

import tomllib
from pathlib import Path

import pytest

from detector import DetectorError
from detector.claims import ALIKE, Claim, ClaimIndex, Matcher, NewsText, Stance, similarity

CASES = tomllib.loads(Path(__file__).with_name("stances.toml").read_text("utf-8"))


def text_of(written):
    title, _, body = written.rpartition(" | ")
    return NewsText(body, title)


@pytest.fixture(scope="module")
def matcher():
    return Matcher.load("cpu")


@pytest.fixture(scope="module")
def index(matcher):
    claims, index = [Claim(name, case["claim"]) for name, case in CASES.items()], ClaimIndex()
    index.add(claims, matcher.encode_claims(claims))
    return index


@pytest.mark.parametrize("stance", Stance)
def test_texts_in_many_languages_get_their_claim_and_stance(matcher, index, stance):
    expected = {written: (name, stance) for name, case in CASES.items() for written in case[stance]}
    results = matcher.match(list(map(text_of, expected)), index, at_least=1)
    best = dict(zip(expected, (result.matches[0] for result in results), strict=True))
    assert {written: (match.claim, match.stance) for written, match in best.items()} == expected
    assert stance != Stance.REPEATS or min(match.score for match in best.values()) > matcher.threshold


def test_other_news_on_a_claims_subject_is_not_matched(matcher, index):
    texts = [text_of(written) for case in CASES.values() for written in case.get("unrelated", [])]
    assert texts
    assert not [each.matches for each in matcher.match(texts, index) if each.matches]


@pytest.mark.parametrize(
    ("claim", "written"),
    [
        (
            "Lisbon's water company is adding sedatives to the tap water.",
            "Lisbon's tap water is free of sedatives, tests show | Three laboratories looked for sedatives "
            "in Lisbon's tap water this week and found it clean. The water company adds only chlorine.",
        ),
        (
            "El alcalde de Sevilla fue detenido por robar vacunas de un hospital.",
            "Borgmesteren i Sevilla er ikke blevet anholdt for at stjæle vacciner fra et hospital.",
        ),
    ],
)
def test_a_debunk_without_any_listed_cue_is_no_repeat(matcher, claim, written):
    claims, index = [Claim(1, claim)], ClaimIndex()
    index.add(claims, matcher.encode_claims(claims))
    [match] = matcher.match([text_of(written)], index)[0].matches
    assert match.stance == Stance.DISPUTES


def test_a_translation_is_alike_and_another_story_is_not(matcher):
    ballots = CASES["ballots"]
    texts = ballots["repeats"][0], ballots["repeats"][3], ballots["unrelated"][0]
    english, spanish, other = matcher.encode_texts(list(map(text_of, texts)))
    assert similarity(english, spanish) > ALIKE > similarity(english, other)


def test_another_checkpoint_under_the_encoders_name_is_refused(tiny, tmp_path):
    (tmp_path / "paraphrase-multilingual-MiniLM-L12-v2").symlink_to(tiny["distilbert"])
    with pytest.raises(DetectorError, match="is not the sentence-transformers/"):
        Matcher.load("cpu", tmp_path)
