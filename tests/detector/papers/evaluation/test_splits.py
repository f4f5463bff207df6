import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detector.corpora import Corpus, Example
from detector.errors import DetectorError
from detector.papers.evaluation import Study
from detector.papers.evaluation.splits import cross_validation, holdout
from detector.papers.evaluation.study import Holdout


def study(*corpora, seed=0):
    """Each corpus is a list of (label, publisher)."""
    made = [Corpus(f"corpus {n}", [Example("text", *row) for row in rows]) for n, rows in enumerate(corpora)]
    return Study(made, raw=True, seed=seed)


BALANCED = [("credible", ""), ("misleading", "")] * 50


def test_5x2_halves_each_class_of_each_corpus_five_times():
    data = study(BALANCED, [("credible", "")] * 20 + [("misleading", "")] * 2)
    splits = cross_validation(data, Holdout.RANDOM)
    assert len({tuple(split.test) for split in splits}) == 10
    for one, other in zip(splits[::2], splits[1::2], strict=True):
        assert np.array_equal(one.test, other.known)
        assert np.bincount(data.domains[one.test] * 2 + data.labels[one.test]).tolist() == [25, 25, 10, 1]


def test_rounds_are_stratified_64_16_20_and_follow_the_seed():
    data = study(BALANCED)
    splits = holdout(data, Holdout.RANDOM, rounds=7)
    assert len({tuple(split.test) for split in splits}) == 7
    for split in splits:
        sizes = [
            np.bincount(data.labels[rows]).tolist() for rows in (split.train, split.validation, split.test)
        ]
        assert sizes == [[32, 32], [8, 8], [10, 10]]
    assert np.array_equal(holdout(study(BALANCED), Holdout.RANDOM, 1)[0].test, splits[0].test)
    assert not np.array_equal(holdout(study(BALANCED, seed=1), Holdout.RANDOM, 1)[0].test, splits[0].test)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["", *"pqrstuvw"])), max_size=60))
def test_no_tested_publisher_is_ever_trained_on(rows):
    data = study([*rows, ("a", "p"), ("b", "q")], BALANCED[:20] + rows[:3])
    splits = holdout(data, Holdout.PUBLISHERS, rounds=5)
    assert (
        sorted(row for split in splits for row in split.test)
        == np.flatnonzero(data.publishers != "").tolist()
    )
    for split in splits:
        assert set(data.publishers[split.test]).isdisjoint(data.publishers[split.known])
        assert set(data.publishers[split.validation]) & set(data.publishers[split.train]) <= {""}


def test_corpora_are_left_out_largest_first():
    data = study(BALANCED[:10], BALANCED, BALANCED[:20])
    splits = holdout(data, Holdout.CORPUS, rounds=2)
    assert [split.name for split in splits] == ["corpus 1", "corpus 2"]
    assert (set(data.domains[splits[0].test]), set(data.domains[splits[0].known])) == ({1}, {0, 2})


def test_protocols_that_the_data_cannot_support_have_no_splits():
    assert cross_validation(study(BALANCED), Holdout.PUBLISHERS) == []
    assert cross_validation(study(BALANCED), Holdout.CORPUS) == []


def test_one_class_is_nothing_to_evaluate():
    with pytest.raises(DetectorError, match="Every text is credible"):
        study([("credible", "")] * 9)
