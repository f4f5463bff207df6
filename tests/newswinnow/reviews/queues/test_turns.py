from hypothesis import given
from hypothesis import strategies as st

from newswinnow.reviews.queues.turns import Place, QueueEntry, in_turn
from newswinnow.reviews.queues.walk import QueueCursor

QUEUES = st.lists(st.integers(1, 8) | st.just(1), max_size=40).map(
    lambda outlets: [
        QueueEntry(Place(100.0 - at // 2, 100 - at), outlet, at) for at, outlet in enumerate(outlets)
    ]
)


@given(QUEUES)
def test_each_row_is_the_highest_of_an_outlet_that_has_rested_unless_no_other_waits(ranked):
    order = [entry for entry, _ in in_turn(ranked)]

    assert sorted(order, reverse=True) == ranked
    for at, entry in enumerate(order):
        resting = {each.source_id for each in order[max(at - 4, 0) : at]}
        others = [each for each in order[at:] if each.source_id not in resting]
        assert entry == max(each for each in order[at:] if each.source_id == entry.source_id)
        assert entry.source_id not in resting or not others
        if len({each.source_id for each in order[at:]}) >= 5:
            assert entry == max(others)


@given(QUEUES)
def test_a_cursor_goes_on_exactly_where_any_row_left_off(ranked):
    whole = list(in_turn(ranked))

    for at, (_, turns) in enumerate(whole):
        assert list(in_turn(ranked, QueueCursor.read(str(QueueCursor(turns=turns))).turns)) == whole[at + 1 :]
