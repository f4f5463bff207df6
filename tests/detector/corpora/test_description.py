from detector.corpora import Corpus, Example
from detector.corpora.description import Giveaway, describe


def corpus(**texts):
    return Corpus("sample", [Example(text, label) for label, each in texts.items() for text in each])


def test_tokens_top_words_and_topic_of_each_class():
    found = describe(corpus(a=["The vaccine, the VACCINE works.", "vaccine trial"], b=["Rates rose", "!"]))
    first = found.classes["a"]
    assert (first.texts, first.min_tokens, first.max_tokens, first.mean_tokens, first.std_tokens) == (
        2,
        2,
        5,
        3.5,
        1.5,
    )
    assert (first.unique_tokens, first.all_tokens, found.whole.all_tokens) == (4, 7, 9)
    assert first.top_words == ["vaccine", "works", "trial"]
    assert first.topic[0] == "vaccine"
    assert set(found.classes["b"].topic) == {"rates", "rose"}


def test_a_word_in_one_class_alone_gives_it_away():
    found = describe(corpus(a=["(Wire) the news"] * 10 + ["the news"] * 10, b=["the news"] * 19 + ["rare"]))
    assert found.giveaways == [Giveaway("a", "wire", 0.5, 0.0)]


def test_one_class_without_words_is_still_described():
    found = describe(corpus(a=["1 2"] * 12))
    assert (found.whole.all_tokens, found.whole.topic, found.giveaways) == (24, [], [])
