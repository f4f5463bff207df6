import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from detector.claims import Claim, ClaimIndex, Matcher, NewsText, Stance
from detector.claims.heads import Regression
from tests.support.claims import stand_in_matcher

BALLOTS = Claim("ballots", "Thousands of postal ballots were found dumped in a river in Ohio.")
WOMBATS = Claim("wombats", "Wombats herded other animals into their burrows during the bushfires.")
HOAX = "Thousands of postal ballots have been found dumped in an Ohio river."
SPANISH = "Miles de votos por correo fueron encontrados tirados en un río de Ohio."
FILLER = "The council will meet again on Tuesday to discuss the budget. "
MATCHER = stand_in_matcher()


def index_of(*claims, index=None):
    index = ClaimIndex() if index is None else index
    index.add(claims, MATCHER.encode_claims(claims))
    return index


def matches(text, index, **options):
    [matched] = MATCHER.match([NewsText(text) if isinstance(text, str) else text], index, **options)
    return matched.matches


def claims_in(text, index, **options):
    return [match.claim for match in matches(text, index, **options)]


def test_a_match_names_its_passage_even_deep_in_the_body():
    body = f"😀 {FILLER * 40}\n\n{HOAX}  {FILLER}"
    [match] = matches(body, index_of(BALLOTS, WOMBATS))
    assert (match.claim, match.stance, body[match.start : match.end]) == ("ballots", Stance.REPEATS, HOAX)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_line_without_a_full_stop_is_a_passage_and_a_wrapped_sentence_stays_whole(line_end):
    for passage in HOAX.rstrip("."), HOAX.replace(" found ", f" found{line_end}"):
        body = line_end.join(["By our county reporter", passage, FILLER])
        [match] = matches(body, index_of(BALLOTS))
        assert body[match.start : match.end] == passage


@pytest.mark.parametrize(
    ("text", "odds", "stance"),
    [
        (HOAX, 0.6, Stance.UNCLEAR),
        (HOAX, 1, Stance.REPEATS),
        (SPANISH, 0.2, Stance.UNCLEAR),
        (SPANISH, 0.6, Stance.REPEATS),
    ],
)
def test_a_repeat_needs_a_higher_score_in_the_claims_own_language(text, odds, stance):
    fixed = Regression({}, odds)
    matcher = Matcher(MATCHER.models, replace(MATCHER.heads, words=fixed, meaning=fixed))
    [matched] = matcher.match([NewsText(text)], index_of(BALLOTS), at_least=1)
    assert [match.stance for match in matched.matches] == [stance]


@pytest.mark.parametrize(
    ("odds", "entailed", "contradicted", "stance"),
    [
        (0.2, 0.9, 0.0, Stance.REPEATS),
        (1.0, 0.0, 0.0, Stance.UNCLEAR),
        (5.0, 0.0, 0.0, Stance.REPEATS),
        (5.0, 0.0, 0.5, Stance.UNCLEAR),
        (5.0, 0.0, 1.0, Stance.DISPUTES),
    ],
)
def test_inference_settles_a_likely_repeat(monkeypatch, odds, entailed, contradicted, stance):
    monkeypatch.setattr(
        MATCHER.models, "inference", lambda pairs: np.tile([entailed, contradicted], (len(pairs), 1))
    )
    matcher = Matcher(MATCHER.models, replace(MATCHER.heads, words=Regression({}, odds)))
    [matched] = matcher.match([NewsText(HOAX)], index_of(BALLOTS))
    assert [match.stance for match in matched.matches] == [stance]


def test_an_address_that_is_listed_twice_makes_no_other_claim_an_appearance():
    listing = replace(WOMBATS, appearances=("https://example.com/a", "http://www.example.com/a/"))
    found = matches(NewsText(HOAX, url="https://example.com/a"), index_of(listing, BALLOTS))
    assert {match.claim: match.listed for match in found} == {"wombats": True, "ballots": False}


def test_an_article_on_the_same_subject_is_no_match():
    text = "Ohio will send out postal ballots next week. Voters must return them by the fifth of November."
    assert not matches(text, index_of(BALLOTS))


def test_a_score_does_not_depend_on_the_other_claims():
    others = [Claim(n, f"Ballots in Ohio county number {n} were counted twice.") for n in range(200)]
    assert matches(HOAX, index_of(BALLOTS)) == matches(HOAX, index_of(*others, BALLOTS))[:1]


def test_the_nearest_claims_can_be_had_below_the_threshold():
    [match] = matches("Ohio has a long river.", index_of(BALLOTS, WOMBATS), at_least=1)
    assert match.claim == "ballots"
    assert match.score < MATCHER.threshold


def test_a_listed_appearance_matches_whatever_it_says():
    index = index_of(replace(BALLOTS, appearances=("https://www.Example.com/story/",)))
    [match] = matches(NewsText("", url="http://example.com/story#top"), index)
    assert (match.listed, match.score, match.stance) == (True, 1, Stance.REPEATS)
    assert not matches(NewsText("", url="http://example.com/story?page=2"), index)


def test_a_claim_can_be_reworded_and_removed():
    index = index_of(replace(BALLOTS, appearances=("https://example.com/a",)), WOMBATS)
    index_of(replace(WOMBATS, id="ballots"), index=index)
    assert not matches(NewsText(HOAX, url="https://example.com/a"), index)
    assert sorted(claims_in(WOMBATS.text, index)) == ["ballots", "wombats"]
    index.remove(["wombats", "unknown"])
    assert (len(index), claims_in(WOMBATS.text, index)) == (1, ["ballots"])
    index.remove(["ballots"])
    assert not matches(WOMBATS.text, index)


def test_a_language_that_the_encoder_was_not_taught_is_matched_by_its_words():
    claim = Claim(1, "சென்னை ஆற்றில் ஆயிரக்கணக்கான தபால் வாக்குகள் கொட்டப்பட்டன")
    index = index_of(claim)
    assert claims_in(f"{claim.text} என்று அதிகாரிகள் தெரிவித்தனர்.", index) == [1]
    assert not matches("நாளை முதல் பள்ளிகளுக்கு விடுமுறை என்று அரசு அறிவித்துள்ளது.", index)


def test_a_text_has_one_vector_with_or_without_claims():
    [matched] = MATCHER.match([NewsText(HOAX)], index_of(BALLOTS))
    assert [matched.vector] == MATCHER.encode_texts([NewsText(HOAX)])


@pytest.mark.filterwarnings("error")
@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=60), st.text(max_size=20), st.text(max_size=30))
@example("\ud800" + HOAX, "\ud800", "\ud800")
@example("x" * 200_000, "", "")
@example("", "", "...")
def test_any_text_and_claim_give_a_passage_within_the_body(body, title, claim):
    index = index_of(Claim(1, claim, appearances=("https://example.com/a",)), BALLOTS)
    found = matches(NewsText(body, title, "https://example.com/a"), index, at_least=2)
    assert found[0].claim == 1
    assert all(0 <= match.start <= match.end <= len(body) and 0 <= match.score <= 1 for match in found)


def test_importing_the_library_loads_no_network():
    check = "import sys, detector.claims; sys.exit('torch' in sys.modules or 'wordfreq' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(
    ("claimant", "title", "stance"),
    [
        ("Dana McOwl", "A day on the campaign trail", Stance.UNCLEAR),
        ("Dana McOwl", HOAX, Stance.REPEATS),
        ("Facebook posts", "A day of posts on Facebook", Stance.REPEATS),
    ],
)
def test_quoting_the_claimant_is_no_repeat_unless_it_is_the_headline(claimant, title, stance):
    [match] = matches(NewsText(f"McOwl spoke. {HOAX}", title), index_of(replace(BALLOTS, claimant=claimant)))
    assert match.stance == stance


def test_a_negation_of_something_else_disputes_nothing():
    index = index_of(BALLOTS)
    assert matches(f"{HOAX[:-1]} and they won't tell you.", index)[0].stance == Stance.REPEATS
    assert matches(HOAX.replace("have been", "have not been"), index)[0].stance == Stance.DISPUTES
