from detector.text import cleaning
from detector.training import cleaning_cache
from detector.training.cleaning_cache import clean_all


def test_a_text_is_cleaned_once_for_each_version_of_the_rules(monkeypatch):
    texts = ["PARIS (Reuters) - It  rained.", "", "It snowed."]
    expected = [cleaning.clean(text) for text in texts]
    assert clean_all(texts) == expected != texts
    monkeypatch.setattr(cleaning, "clean", lambda text: "cleaned again")
    assert clean_all([*texts, "New."]) == [*expected, "cleaned again"]
    monkeypatch.setattr(cleaning_cache, "_version", lambda: "other rules")
    assert clean_all(texts[:1]) == ["cleaned again"]
