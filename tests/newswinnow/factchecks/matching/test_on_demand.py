"""`match`, `lookup` and `scan`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.claims import Matcher
from detector.errors import DetectorError
from harvester import Article
from newswinnow.articles.tips import read_tip
from newswinnow.cli import scan
from newswinnow.errors import InvalidInput
from newswinnow.pipeline.engines import Engines
from tests.admin_frontend.visitors import KeywordDetector
from tests.support.commands import invoke, json_lines
from tests.support.installation import add_article, load_article, work_off
from tests.support.matching import (
    CHECK_URL,
    CLAIM,
    DEBUNK,
    HOAX,
    SPANISH_HOAX,
    add_factcheck,
    add_hoax,
    found,
    hoax_page,
    switch_on,
)
from tests.support.sites import Site, story


@pytest.fixture
def desk(matching_here, monkeypatch):
    monkeypatch.setattr(Engines, "detector", KeywordDetector())
    return matching_here


@pytest.fixture
def no_encoder(desk, monkeypatch):
    def refuse(**_):
        raise DetectorError("The encoder could not be downloaded.")

    monkeypatch.setattr(Matcher, "load", refuse)


def test_match_prints_a_line_for_each_row_with_no_worker_running(desk, tmp_path):
    rows = [{"id": "a", "title": HOAX["title"], "text": HOAX["body"]}, {"text": "Rain is due."}]
    rows += [
        {"title": DEBUNK["title"], "text": DEBUNK["body"]},
        {"text": CLAIM, "url": CHECK_URL},
        {"text": ""},
    ]
    (file := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    without = invoke(desk, "match", file)
    assert [line["matches"] for line in json_lines(without.stdout)] == [[]] * len(json_lines(without.stdout))
    assert "newswinnow factchecks import" in without.stderr

    add_factcheck(desk)
    hoax, rain, debunk, own_page, *_ = json_lines(invoke(desk, "match", file).stdout)
    [match] = hoax["matches"]
    expected = {"url": CHECK_URL, "claim": CLAIM, "rating": "False", "checker": "Example Checks"}
    assert match.items() >= (expected | {"stance": "repeats", "start": 0, "end": len(CLAIM)}).items()
    assert (hoax["id"], rain["matches"]) == ("a", [])
    assert 0.5 < match["score"] <= 1
    assert [line["matches"][0]["stance"] for line in (debunk, own_page)] == ["disputes", "unclear"]


def test_lookup_lists_articles_earliest_first_even_those_that_quote_a_sentence_far_down(desk):
    add_factcheck(desk)
    late = add_hoax(desk, published="2024-05-03")
    early = add_hoax(desk, "diario", SPANISH_HOAX, published="2024-05-01")
    sentence = "The harbour master keeps eleven trained otters in his office."
    quoting = add_article(desk, body=f"{story(1).body}\n\n{sentence}")
    work_off(desk)

    answer = json.loads(invoke(desk, "lookup", "--json", CLAIM).stdout)
    assert [each["id"] for each in answer["similar"]] == [early, late]
    assert (answer["verdict"]["flagged"], answer["matches"][0]["url"]) == (True, CHECK_URL)
    printed = invoke(desk, "lookup", *sentence.split()).stdout
    assert "No fact-check matches it" in printed
    assert f"{load_article(desk, quoting).url}\n" in printed


def test_without_the_encoder_a_lookup_still_gives_its_verdict(desk, no_encoder):
    add_factcheck(desk)
    result = invoke(desk, "lookup", CLAIM)
    assert "Verdict: 0.90, flagged" in result.stdout
    assert "No fact-check" not in result.stdout
    assert "could not be downloaded" in result.stderr


def test_scan_matches_and_without_the_encoder_still_harvests_and_scores(desk, no_encoder, monkeypatch):
    monkeypatch.setattr(scan, "interrupt_on_sigterm", lambda: None)
    add_factcheck(desk)
    hoax = hoax_page(1)
    with Site() as site:
        site.add(hoax.path, hoax.html())
        feed = site.feed([hoax])
        held_up = invoke(desk, "scan", feed)
        assert "1 new article, 1 scored" in held_up.stdout
        assert "could not be downloaded" in held_up.stderr

        switch_on(desk, monkeypatch)
        result = invoke(desk, "scan", feed)
    assert "Resembles a claim that Example Checks rated False" in result.stdout
    assert len(found(desk, "debunked:true")) == 1


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" <https://gazette.example/a?utm_source=x#top>\n", "https://gazette.example/a"),
        ("www.gazette.example/a", "https://www.gazette.example/a"),
        ("https://gazette.example/a is a lie", None),
        ("疫苗.导致自闭症", None),
    ],
)
def test_a_tip_is_an_address_only_if_that_is_all_it_is(typed, address):
    tip = read_tip(typed)
    assert tip == address if address else tip.body == typed


@given(st.text() | st.from_regex(r"(https?|file|ftp)://\S{0,20}", fullmatch=True))
def test_any_tip_is_a_web_address_a_storable_text_or_refused(typed):
    try:
        tip = read_tip(typed)
    except InvalidInput:
        return
    if isinstance(tip, Article):
        assert tip.title
        assert b"\0" not in tip.body.encode()
    else:
        assert tip.startswith(("http://", "https://"))
