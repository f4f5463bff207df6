from contextlib import suppress

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from detector.text.words import located_words, words
from newswinnow.errors import InvalidInput, QueryError
from newswinnow.search.index import Order
from newswinnow.search.parser import parse
from newswinnow.search.query import And
from newswinnow.search.snippets import highlight, snippet


def parsed(text):
    return parse(text, lambda field, value: ())


@pytest.mark.parametrize(
    ("text", "position", "said"),
    [
        ('side "effects', 5, "never closed"),
        ("a (b OR c", 2, "never closed"),
        ("(a) (b", 4, "never closed"),
        ('"(" AND', 4, "must follow"),
        ("a-b* " * 101, 500, "200 terms"),
        ("a b)", 3, "cannot stand here"),
        ("OR a", 0, "cannot stand here"),
        ("a AND", 2, "must follow"),
        ("title:", 0, "must follow"),
        ("a titel:b", 2, "no field titel"),
        ("published:yesterday", 10, "takes a date"),
        ("published:01/02/2024", 10, "takes a date"),
        ("seen:999999w", 5, "takes a date"),
        ("score:>2", 6, "from 0 to 1"),
        ("score:nan", 6, "from 0 to 1"),
        ("flagged:maybe", 8, "true or false"),
        ("status:done", 7, "too_short"),
        ("!!!", 0, "no word"),
        ("NOT " * 900 + "a", 52, "nested"),
        ("a " * 201, 400, "200 terms"),
        ("a" * 4001, 4000, "4,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_query_gets_a_message_that_points_at_the_place(text, position, said):
    with pytest.raises(QueryError, match=said) as raised:
        parsed(text)
    assert raised.value.position == position


_PIECES = [
    "a",
    "b*",
    '"',
    "(",
    ")",
    " ",
    " ",
    "OR",
    "AND",
    "NOT",
    "-",
    "title:",
    "score:",
    "seen:",
    "source:",
    "type:",
]
_PIECES += [
    "7d",
    "..",
    ">",
    "0.5",
    "2024",
    "[",
    "]",
    "TO",
    "*",
    "http://",
    "^",
    "{",
    "'",
    "\\",
    "\0",
    "story:",
]


@example("tİtle:a")
@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=8).map("".join))
def test_any_text_gives_hits_or_a_message(one_machine, text):
    with suppress(QueryError):
        assert one_machine.finder.page(one_machine.finder.parse(text), Order.RELEVANCE).articles == []


@pytest.mark.parametrize("cursor", ["x", "1_x", "nan_1", "1_" + "9" * 30])
def test_a_made_up_cursor_is_refused(one_machine, cursor):
    with pytest.raises(InvalidInput, match="cursor"):
        one_machine.finder.page(And(), cursor=cursor)


@given(st.text())
def test_words_are_the_same_with_their_places_and_when_cut_again(text):
    assert [word for word, _, _ in located_words(text)] == words(text) == words(" ".join(words(text)))


@given(st.text(alphabet="ab É.\n"))
def test_highlighting_keeps_the_text(text):
    assert "".join(piece.text for piece in highlight(text, parsed('"a b" OR e*'), "title")) == text


def test_a_snippet_shows_the_first_match_but_not_what_was_excluded():
    body = (
        "A side wall. " * 15
        + "\n\n"
        + "Filler words here. " * 15
        + "The Café's side-effects were mild. "
        + "More filler. " * 30
    )
    pieces = snippet(body, parsed('cafe "side effects" -mild title:filler'))
    assert [piece.text for piece in pieces if piece.matched] == ["Café", "side-effects"]
    assert len("".join(piece.text for piece in pieces)) < 250
