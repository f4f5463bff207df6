import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector import Passage, Status, Verdict
from newswinnow.articles.differences import Change, compare
from newswinnow.errors import NotFound
from newswinnow.reviews import dossier
from newswinnow.reviews.dossier import Piece
from tests.support.desk import edit, prose
from tests.support.installation import add_article

paragraphs = st.lists(st.lists(st.sampled_from(["a", "b", "<c>", "é"]), min_size=1).map(" ".join), max_size=6)


def test_the_body_is_cut_at_paragraphs_and_at_the_passages(installation):
    verdict = Verdict(Status.SCORED, "test-model", 0.9, True, passages=(Passage(5, 17, 0.7),))
    article = add_article(installation, body="One. Two.\n\nThree. Four.", verdict=verdict)

    assert dossier.get(installation.database, article).paragraphs == [
        [Piece("One. ", None), Piece("Two.", 0.7)],
        [Piece("Three.", 0.7), Piece(" Four.", None)],
    ]
    with pytest.raises(NotFound):
        dossier.get(installation.database, 2**70)


@given(paragraphs, st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), max_size=4))
def test_cutting_loses_no_text(texts, spans):
    cut = dossier.pieces("\n\n".join(texts), [{"start": a, "end": b, "weight": 1} for a, b in spans])

    assert ["".join(piece.text for piece in paragraph) for paragraph in cut] == texts


def test_an_edit_shows_word_by_word(installation):
    article = add_article(installation, title="Ten hurt", body="It rained.\n\nTen people were hurt.")
    edit(installation, article, title="Two hurt", body="It rained.\n\nTwo people were hurt.")

    diff = dossier.diff(installation.database, article, 2)
    swap = [Change("removed", "Ten "), Change("added", "Two ")]
    assert diff.title == [*swap, Change("same", "hurt")]
    assert diff.paragraphs == [[Change("same", "It rained.")], [*swap, Change("same", "people were hurt.")]]
    assert [each.title for each in dossier.get(installation.database, article).versions] == [
        "Ten hurt",
        "Two hurt",
    ]
    for version in (1, 3, 2**70):
        with pytest.raises(NotFound):
            dossier.diff(installation.database, article, version)


@given(paragraphs, paragraphs)
def test_both_texts_can_be_read_back_from_a_diff(old, new):
    merged = compare("\n\n".join(old), "\n\n".join(new))

    for texts, other in ((old, "added"), (new, "removed")):
        kept = "".join(change.text for line in merged for change in line if change.kind != other)
        assert kept == "".join(texts)


def test_the_last_word_before_a_cut_is_no_change():
    assert compare("marked ballots as a hoax", "marked ballots") == [
        [Change("same", "marked "), Change("same", "ballots"), Change("removed", " as a hoax")]
    ]


def test_texts_too_costly_to_align_show_whole_and_long_articles_do_not():
    old, new = "a b " * 5000, "b a a " * 5000
    assert compare(old, new) == [[Change("removed", old), Change("added", new)]]

    long = prose(1, 10_000)
    changed = [
        change for line in compare(long, f"Update: {long}") for change in line if change.kind != "same"
    ]
    assert changed == [Change("added", "Update: ")]
