import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detector import DetectorError
from detector.claims import VectorIndex, similarity
from detector.claims.vectors import WIDTH, pack, unpack

RANDOM = np.random.default_rng(0).standard_normal((3_000, WIDTH))
STORED = [pack(row) for row in RANDOM]


def index_over(stored):
    index = VectorIndex(lambda ids: {each: stored[each] for each in ids if each in stored})
    index.add(list(stored), list(stored.values()))
    return index


def test_a_stored_vector_keeps_its_direction():
    assert unpack(STORED[:1])[0] @ RANDOM[0] / np.linalg.norm(RANDOM[0]) > 0.999
    assert similarity(STORED[0], pack(np.zeros(WIDTH))) == 0


def test_neighbours_come_nearest_first_and_above_the_least_cosine():
    query = pack(RANDOM[5] + 0.7 * RANDOM[2_500])
    near = index_over(dict(enumerate(STORED))).nearest(query, least=0.4)
    assert [each.id for each in near] == [5, 2_500]
    assert near[0].similarity == pytest.approx(similarity(query, STORED[5]))


def test_a_vector_that_is_no_longer_stored_is_left_out():
    stored = dict(enumerate(STORED[:3]))
    index = index_over(stored)
    del stored[1]
    assert index.nearest(STORED[1], least=0.4) == []


def test_a_vector_of_another_size_is_refused_and_changes_nothing():
    index = index_over({1: STORED[1]})
    with pytest.raises(DetectorError, match="384 bytes"):
        index.add([1], [b"short"])
    assert [each.id for each in index.nearest(STORED[1])] == [1]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.none() | st.integers(0, 5)), max_size=12))
def test_after_any_changes_the_index_finds_what_is_stored(changes):
    stored = {}
    index = index_over(stored)
    for key, row in changes:
        if row is None:
            stored.pop(key, None)
            index.remove([key])
        else:
            stored[key] = STORED[row]
            index.add([key], [STORED[row]])
    assert len(index) == len(stored)
    for vector in STORED[:6]:
        assert {each.id for each in index.nearest(vector, least=0.9)} == {
            k for k in stored if stored[k] == vector
        }
