from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, func, select

from newswinnow.reviews import dossier, upkeep
from newswinnow.reviews.queues import queue
from newswinnow.storage import tables
from newswinnow.stories import likeness
from tests.support.desk import add_reprint, add_story, backdate, edit, prose, reprinted, settle, write
from tests.support.installation import add_article, load_article


def story_of(installation, article_id):
    return load_article(installation, article_id).story_id


def test_reprints_join_the_story_in_one_batch_or_later(installation):
    first, other = add_story(installation, 1), add_story(installation, 2)
    at_once = add_reprint(installation, 1, "herald")
    settle(installation)
    later = add_reprint(installation, 1, "courier")
    settle(installation)

    assert {story_of(installation, each) for each in (first, at_once, later)} == {first}
    assert story_of(installation, other) == other
    finder = installation.finder
    assert {hit.id for hit in finder.every(finder.parse(f"story:{first}"))} == {first, at_once, later}


def test_a_shared_quotation_or_a_shared_notice_makes_no_story(installation):
    quotation = prose("quotation", 40)
    ids = [add_article(installation, body=f"{prose(seed)}\n\n{quotation}") for seed in range(5)]
    ids += [add_article(installation, body=body) for body in ("", "", "Watch the video.", "Watch the video.")]
    settle(installation)

    assert [story_of(installation, each) for each in ids] == ids


def test_an_outlets_standing_text_joins_none_of_its_short_pieces(installation):
    standing = prose("standing", 200)
    bodies = [prose(0, 800), prose(1, 60), prose(2, 60), prose(3, 60), prose(1, 60) + " Updated."]
    ids = [add_article(installation, body=f"{body}\n\n{standing}") for body in bodies]
    settle(installation)

    assert [story_of(installation, each) for each in ids] == [*ids[:4], ids[1]]


def test_long_teasers_under_two_pieces_of_one_outlet_do_not_join_them(installation):
    ids = [
        add_article(installation, body=f"{prose(seed, 150)}\n\n{prose('teasers', 800)}") for seed in (1, 2)
    ]
    original, again = add_story(installation, 3), add_reprint(installation, 3, "gazette")
    settle(installation)

    assert [story_of(installation, each) for each in (*ids, again)] == [*ids, original]


def test_an_edit_stays_in_its_story_and_its_own_reprints_follow(installation):
    first = add_story(installation, 1)
    settle(installation)
    edit(installation, first, body=prose(2))
    settle(installation)
    reprint = add_reprint(installation, 2, "herald")
    settle(installation)

    assert story_of(installation, first) == story_of(installation, reprint) == first


def test_the_outlet_first_seen_and_the_spread(installation):
    ids = [add_reprint(installation, 1, outlet) for outlet in ("herald", "courier", "herald")]
    for article_id, hours in zip(ids, (12, 11.5, 0), strict=True):
        backdate(installation, article_id, timedelta(hours=hours))
    settle(installation)

    story = dossier.get(installation.database, ids[1]).story
    assert (story.articles, story.outlets, story.first_source) == (3, 2, "herald.example")
    assert story.spread == [2, *[0] * 10, 1]
    assert [reprint.id for reprint in story.reprints] == [ids[0], ids[2]]


def test_workers_at_once_make_one_story(installation):
    ids = [add_reprint(installation, 1, f"outlet{number}") for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda each: upkeep.update_for(installation.database, [each]), ids * 2))

    assert len({story_of(installation, each) for each in ids}) == 1


def test_an_article_is_compared_with_a_few_others_however_many_there_are(installation, monkeypatch):
    for number in range(30):
        add_reprint(installation, 1, f"outlet{number}")
    settle(installation)
    compared, overlap = [], likeness.overlap
    monkeypatch.setattr(likeness, "overlap", lambda *pair: compared.append(pair) or overlap(*pair))
    add_reprint(installation, 1, "latecomer")
    settle(installation)

    assert 1 <= len(compared) <= 4


def test_a_story_outlives_its_deleted_articles_until_it_is_empty(installation):
    database = installation.database
    first, reprint = add_story(installation, 1, 0.95), add_reprint(installation, 1, "herald", 0.8)
    settle(installation)
    for gone, left in ((first, [reprint]), (reprint, [])):
        write(installation, delete(tables.articles).where(tables.articles.c.id == gone))
        assert queue.page(installation).rows == []
        upkeep.update_for(database, [gone])
        upkeep.tidy(database)
        assert [row.article.id for row in queue.page(installation).rows] == left
    with database.read() as connection:
        for table in (tables.stories, tables.bands):
            assert connection.scalar(select(func.count()).select_from(table)) == 0


def test_phrases_that_recur_neither_hide_a_cut_nor_turn_a_quotation_into_one():
    opening, phrase = prose(1), prose(1, 8)
    assert likeness.is_reprint(opening, f"{opening} {prose(2, 150)} {prose('end', 8)}")
    assert likeness.is_reprint(f"{opening} {prose('end', 8)}", f"{opening} {prose(2, 150)} {prose('end', 8)}")
    assert not likeness.is_reprint(opening, f"{phrase} {prose('intro', 40)} {opening} {prose(2, 150)}")


def test_the_stored_keys_never_change():
    text = " ".join(f"word{number}" for number in range(100))
    assert likeness.band_keys(likeness.shingles(text))[:2] == [2281598388623065398, 8084240899321478966]


@given(st.integers(), st.integers(200, 900))
def test_a_reprint_is_alike_whatever_its_letter_case_and_punctuation(seed, words):
    text = prose(seed, words)
    own, reprint = (
        likeness.shingles(text),
        likeness.shingles(reprinted(text, "herald").upper().replace(" ", ", ")),
    )

    assert likeness.ALIKE <= likeness.overlap(own, reprint) == likeness.overlap(reprint, own) < 1
    assert set(likeness.band_keys(own)) & set(likeness.band_keys(reprint))
