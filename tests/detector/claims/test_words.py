import pytest

from detector.claims import Claim, key_words, words


@pytest.mark.parametrize(
    ("one", "other"),
    [("7,000 ballots", "7000 ballot"), ("VACUNACIÓN", "vacunacion"), ("Obama's vaccines", "Obama vaccine")],
)
def test_spellings_of_a_word_give_one_term(one, other):
    assert words.terms(one) == words.terms(other)


def test_a_script_without_spaces_is_cut_into_pairs_of_characters():
    assert "选票" in words.terms("邮寄选票被丢弃")


def test_hashtags_become_words_and_addresses_go():
    assert words.plain("#FeelTheBern https://example.com/a now") == "Feel The Bern now"


@pytest.mark.parametrize(
    ("text", "hint", "language"),
    [
        ("Hallan miles de votos por correo en un río", None, "es"),
        ("Hallan miles de votos por correo en un río", "en", "es"),
        ("Vacina causa autismo", "pt-BR", "pt"),
        ("Obama bans Christmas", None, "en"),
        ("The ballots were found in the river", "not a language", "en"),
    ],
)
def test_a_hint_settles_doubt_but_not_against_the_text(text, hint, language):
    assert words.language(text, hint) == language


def test_a_word_that_many_claims_have_weighs_less_than_in_its_language():
    assert words.rarity("ukrain", "en") < words.rarity_in_language("ukrain", "en") - 1


def test_key_words_are_whole_and_rarest_first():
    found = key_words(Claim(1, "The government said that wombats sheltered in the Ohio river."))
    assert found[0] == "wombats"
    assert {"sheltered", "ohio"} < set(found)
    assert not {"the", "said"} & set(found)
