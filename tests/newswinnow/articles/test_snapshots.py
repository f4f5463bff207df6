"""Pages kept as evidence, against a site on loopback."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from io import BytesIO

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st
from warcio import ArchiveIterator

from detector import Status, Verdict
from harvester import Article, Harvester, PageKind
from newswinnow.articles import evidence
from newswinnow.articles.rechecks import next_recheck
from newswinnow.articles.store import articles
from newswinnow.errors import InvalidInput
from newswinnow.moments import now
from newswinnow.pipeline import schedule
from newswinnow.pipeline.engines import Engines
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.scan import Scan
from newswinnow.reviews import dossier
from newswinnow.reviews.tips import save_page
from newswinnow.search.query import And
from newswinnow.sources import manage
from newswinnow.sources.spec import validate
from tests.admin_frontend.visitors import KeywordDetector
from tests.support.archives import warc_record, warc_responses
from tests.support.commands import invoke
from tests.support.installation import add_source, load_article, trust_clock, work_off
from tests.support.sites import Site, story

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def clock():
    with time_machine.travel(now()) as traveller:
        yield traveller


def work(installation):
    work_off(installation, JobKind.HARVEST, JobKind.STORY, JobKind.INDEX)
    return sorted(installation.finder.every(And()), key=lambda article: article.url)


def crawl(installation, site, items):
    manage.crawl_now(installation.database, [add_source(installation, site.feed(items))])
    return work(installation)


def judge(installation, article, flagged):
    verdict = Verdict(Status.SCORED, "test-model", 0.9 if flagged else 0.1, flagged)
    with installation.database.write() as connection:
        articles.save_verdicts(connection, [(article, verdict)])


def later(installation, clock, **passing):
    clock.shift(timedelta(**passing))
    trust_clock(installation)
    for step in (schedule.expire_snapshots, schedule.recheck_evidence, schedule.queue_due_sources):
        step(installation)
    return work(installation)


def hashes(installation, article):
    return [each.sha256 for each in evidence.snapshots_of(installation.database, article.id)]


def digest(html):
    return sha256(html.encode()).hexdigest()


def test_a_snapshot_lasts_three_days_unless_its_article_is_flagged_or_not_yet_scored(
    installation, site, clock
):
    made = site.publish(range(3), published=LONG_AGO)
    found = {each.title: each for each in crawl(installation, site, made)}
    cleared, flagged, unscored = (found[each.title] for each in made)
    judge(installation, cleared, False)
    judge(installation, flagged, True)
    judge(installation, flagged, False)
    later(installation, clock, days=2)
    assert hashes(installation, cleared) == [digest(made[0].html())]
    later(installation, clock, days=2)
    assert [len(hashes(installation, each)) for each in (cleared, flagged, unscored)] == [0, 1, 1]

    judge(installation, cleared, True)
    later(installation, clock, hours=2)
    assert hashes(installation, cleared) == [digest(made[0].html())]


def test_each_version_is_exported_as_it_was_served(one_machine, site, clock, tmp_path):
    [made] = site.publish([1], published=LONG_AGO)
    judge(one_machine, crawl(one_machine, site, [made])[0], True)
    edited = replace(made, title=f"Corrected: {made.title}")
    site.add(made.path, edited.html())
    later(one_machine, clock, hours=2)
    later(one_machine, clock, days=40)
    target = tmp_path / "evidence.warc.gz"
    assert (
        "evidence.warc.gz: 1."
        in invoke(one_machine, "snapshots", "export", "-nosuchword", "--out", target).stdout
    )
    assert [
        (warc["WARC-Target-URI"], http.get_statuscode(), body)
        for warc, http, body in warc_responses(target.read_bytes())
    ] == [(site.url(made.path), "200", each.html().encode()) for each in (made, edited)]
    with pytest.raises(InvalidInput, match="never replaced"):
        invoke(one_machine, "snapshots", "export", "corrected", "--out", target)


@pytest.mark.parametrize("way", ["404", "410", "to the front page", "to another article", "451", "a notice"])
def test_a_page_that_is_taken_down_is_marked_after_a_second_look_until_it_returns(
    one_machine, site, clock, way
):
    made, *others = site.publish(range(12), published=LONG_AGO)
    [article] = crawl(one_machine, site, [made])
    judge(one_machine, article, True)
    site.front_page(others)
    if way.isdigit():
        site.add(made.path, "Gone", status=int(way))
    elif way == "a notice":
        notice = "This article has been withdrawn, because it did not meet our editorial standards."
        site.add(made.path, replace(made, paragraphs=[notice]).html())
    else:
        site.redirect(made.path, "/" if "front" in way else others[0].path)
    assert [each.removed for each in later(one_machine, clock, hours=2)] == [None]
    [removed] = later(one_machine, clock, minutes=1)
    assert (removed.body, removed.removed.date()) == (made.body, now().date())
    site.add(made.path, made.html())
    assert [each.removed for each in later(one_machine, clock, hours=2)] == [None]


def test_a_brief_that_tells_of_a_deleted_post_is_not_removed_and_may_be_edited(one_machine, site, clock):
    [made] = site.publish([1], published=LONG_AGO)
    told = ["The minister wrote on Monday that the dam had burst. This post has been deleted since then."]
    site.add(made.path, replace(made, paragraphs=told).html())
    judge(one_machine, crawl(one_machine, site, [made])[0], True)
    site.add(made.path, replace(made, paragraphs=[*told, "Her office has apologised for the alarm."]).html())
    later(one_machine, clock, hours=2)
    [brief] = later(one_machine, clock, minutes=1)
    assert (brief.removed, brief.version) == (None, 2)


def test_scan_reads_a_kept_article_again_also_one_that_came_first_from_an_archive(
    one_machine, site, clock, tmp_path, monkeypatch
):
    monkeypatch.setattr(Engines, "detector", KeywordDetector())
    made = site.publish(range(2), published=LONG_AGO)
    (path := tmp_path / "old.warc.gz").write_bytes(warc_record(site.url(made[0].path), made[0].html()))
    invoke(one_machine, "import", path)
    for article in crawl(one_machine, site, made):
        judge(one_machine, article, True)
    for each in made:
        site.add(each.path, "Gone", status=410)
    for _ in range(2):
        clock.shift(timedelta(hours=1, minutes=1))
        trust_clock(one_machine)
        list(scan := Scan(one_machine, [validate(url=site.feed(made))]))
        assert "article" not in scan.summary().outcomes
    assert one_machine.finder.count(one_machine.finder.parse("removed:true")) == 2


def test_a_text_from_a_feed_keeps_its_item_as_evidence(one_machine, site):
    made = story(1)
    site.add(made.path, shell := '<html><body><div id="app"></div></body></html>')
    item = f"<link>{made.path}</link><content:encoded><![CDATA[{made.text_html}]]></content:encoded>"
    feed = site.feed_of(item, f"<description>{story(2).body}</description>")
    manage.crawl_now(one_machine.database, [add_source(one_machine, feed)])
    without_page, article = work(one_machine)
    assert hashes(one_machine, article) == [digest(shell), digest(f"<item>{item}</item>")]
    assert len(hashes(one_machine, without_page)) == 1
    records = ArchiveIterator(BytesIO(evidence.warc_of(one_machine.database, article.id)))
    assert [
        (each.rec_type, each.rec_headers["WARC-Target-URI"], each.raw_stream.read()) for each in records
    ] == [
        ("response", site.url(made.path), shell.encode()),
        ("resource", feed, f"<item>{item}</item>".encode()),
    ]
    assert "New versions: 0." in invoke(one_machine, "snapshots", "extract").stdout


def test_a_tip_is_read_again_though_its_site_is_not_watched(installation, site, clock):
    [made] = site.publish([1], published=LONG_AGO)
    with Harvester(installation.settings.harvester_options()) as harvester:
        save_page(installation.database, site.url(made.path), harvester.fetch(site.url(made.path)), "Analyst")
    site.add(made.path, "Gone", status=404)
    later(installation, clock, hours=2)
    [tip] = later(installation, clock, minutes=1)
    assert (bool(tip.removed), manage.every(installation.database), site.hits("/")) == (True, [], 0)


@pytest.mark.parametrize("status", [403, 451, 500])
def test_a_site_in_trouble_has_removed_nothing(one_machine, site, clock, status):
    [made] = site.publish([1], published=LONG_AGO)
    [article] = crawl(one_machine, site, [made])
    judge(one_machine, article, True)
    for path in (made.path, "/"):
        site.add(path, "Not now", status=status)
    for _ in range(2):
        later(one_machine, clock, hours=2)
    assert (site.hits(made.path), load_article(one_machine, article.id).removed) == (3, None)


@given(st.timedeltas(timedelta(), timedelta(days=60)))
def test_readings_lie_ahead_widen_and_end_after_thirty_days(age):
    due = next_recheck(LONG_AGO, LONG_AGO + age)
    assert (due is None) == (age >= timedelta(days=30))
    assert due is None or LONG_AGO + age < due <= LONG_AGO + max(3 * age, timedelta(hours=1))


def test_kept_pages_are_extracted_again_without_a_request(one_machine, site):
    [made] = site.publish([1], published=LONG_AGO)
    before = crawl(one_machine, site, [made])
    manage.edit(one_machine.database, before[0].source_id, body_selector="article p:not(:last-of-type)")
    requests = site.hits(made.path)
    assert "New versions: 1." in invoke(one_machine, "snapshots", "extract").stdout
    assert "New versions: 0." in invoke(one_machine, "snapshots", "extract").stdout
    [after] = one_machine.finder.every(And())
    assert (after.version, after.body, site.hits(made.path)) == (2, made.body.rpartition("\n\n")[0], requests)
    assert len(warc_responses(evidence.warc_of(one_machine.database, after.id))) == 1


def test_a_new_extraction_is_told_from_an_edit_when_a_page_is_read_again(one_machine, site, clock):
    [made] = site.publish([1], published=LONG_AGO)
    [article] = crawl(one_machine, site, [made])
    judge(one_machine, article, True)
    manage.edit(one_machine.database, article.source_id, body_selector="article p:not(:last-of-type)")
    site.add(made.path, made.html("<!-- served at another time -->"))
    later(one_machine, clock, hours=2)
    site.add(made.path, replace(made, title=f"Corrected: {made.title}").html())
    later(one_machine, clock, hours=2)
    versions = dossier.get(one_machine.database, article.id).versions
    assert [each.reextracted for each in versions] == [False, True, False]


def test_a_page_that_was_taken_for_a_listing_is_extracted_again(one_machine, site, monkeypatch):
    [made] = site.publish([1], published=LONG_AGO)
    with monkeypatch.context() as older_release:
        older_release.setattr(
            "harvester.fetching.responses.extract", lambda _, url, **__: Article(url, PageKind.LISTING)
        )
        assert crawl(one_machine, site, [made]) == []
    assert "proved articles: 1." in invoke(one_machine, "snapshots", "extract").stdout
    [found] = one_machine.finder.every(And())
    assert (found.body, hashes(one_machine, found), site.hits(made.path)) == (
        made.body,
        [digest(made.html())],
        1,
    )
    assert manage.report(one_machine.database, found.source_id).outcomes == {"article": 1}
