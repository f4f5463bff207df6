"""Fact-checks from the pages of sources whose role is fact-checker."""

from dataclasses import replace

import pytest

from newswinnow.errors import Conflict, InvalidInput
from newswinnow.factchecks.intake import checker_pages, starters
from newswinnow.pipeline.engines import Engines
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.scan import Scan
from newswinnow.sources import bulk, manage
from newswinnow.sources.spec import validate
from tests.admin_frontend.visitors import KeywordDetector
from tests.support.archives import warc_record
from tests.support.commands import invoke
from tests.support.crawling import crawl, reread
from tests.support.factchecks import CLAIM, as_script, claim_review, stored_factchecks
from tests.support.installation import add_article, add_source, work_off
from tests.support.matching import CLAIM as HOAX_CLAIM
from tests.support.matching import add_hoax, found, switch_on
from tests.support.sites import Site, page, story


def believed(installation):
    work_off(installation, JobKind.MARKUP)
    return sorted((each.claim, each.rating, each.url) for each in stored_factchecks(installation))


def test_markup_is_believed_from_a_factchecker_and_from_nobody_else(installation):
    marked, plain, imitated, linked = map(story, range(4))
    own = {"url": marked.path, "datePublished": marked.published.isoformat()}
    with Site() as checker, Site("127.0.0.2") as imitator:
        url = checker.add(marked.path, marked.html(as_script(claim_review(**own))))
        checker.add(plain.path, plain.html())
        forged = imitator.add(imitated.path, imitated.html(as_script(claim_review(rating="True", url=url))))
        elsewhere = imitator.add(linked.path, linked.html(as_script(claim_review("Linked", url=""))))
        feed = checker.feed([marked, plain, checker.redirect("/news/moved-to-another-site", elsewhere)])
        ids = [
            add_source(installation, feed, role="fact-checker"),
            add_source(installation, imitator.feed([imitated])),
        ]
        crawl(installation, *ids)
        assert believed(installation) == [(CLAIM, "False", url)]
        assert [each.title for each in checker_pages.unmarked(installation.database)[0]] == [plain.title]

        checker.add(marked.path, marked.html(as_script(claim_review(rating="Misleading", **own))))
        reread(installation)
        assert believed(installation) == [(CLAIM, "Misleading", url)]

    # A source that is given the role is believed for what it served before, but only under its own address.
    bulk.apply(installation.database, bulk.BulkAction.ROLE, ids[1:], role="fact-checker")
    assert believed(installation)[-2:] == [(CLAIM, "Misleading", url), (CLAIM, "True", forged)]


@pytest.mark.parametrize("checker", ["/@checker", "/feed/@checker", "/@checker/rss.xml"])
def test_a_checker_on_a_shared_host_does_not_vouch_for_its_neighbours(one_machine, tmp_path, checker):
    add_source(one_machine, f"https://blogs.example{checker}", role="fact-checker")
    urls = [f"https://blogs.example/@{name}/ballots" for name in ("checker", "imitator")]
    records = (
        warc_record(url, story(number).html(as_script(claim_review(url=url))))
        for number, url in enumerate(urls)
    )
    (path := tmp_path / "pages.warc.gz").write_bytes(b"".join(records))
    invoke(one_machine, "import", path)
    assert believed(one_machine) == [(CLAIM, "False", urls[0])]


def test_a_papers_section_of_factchecks_is_believed_though_the_papers_feed_lists_it_first(installation):
    check, other = replace(story(0), path="/checks/ballots"), story(1)
    with Site() as paper:
        for each in (check, other):
            paper.add(each.path, each.html(as_script(claim_review(url=each.path))))
        add_source(installation, paper.url("/checks/"), role="fact-checker", paused=True)
        crawl(installation, add_source(installation, paper.feed([check, other])))
        assert believed(installation) == [(CLAIM, "False", paper.url(check.path))]


def test_a_checkers_pages_that_hold_only_their_markup_give_their_factchecks(one_machine):
    claims = {"/ballots": CLAIM, "/water": "The water is poisoned."}
    with Site() as checker:
        urls = [
            checker.add(path, page("Checker", "<video></video>", as_script(claim_review(claim, url=path))))
            for path, claim in claims.items()
        ]
        crawl(one_machine, add_source(one_machine, checker.feed(urls), role="fact-checker"))
    assert believed(one_machine) == [(claim, "False", checker.url(path)) for path, claim in claims.items()]


def test_the_scan_that_brings_the_first_factcheck_finds_who_repeated_it(one_machine, monkeypatch):
    monkeypatch.setattr(Engines, "detector", KeywordDetector())
    hoax, debunk = add_hoax(switch_on(one_machine, monkeypatch)), story(0)
    with Site() as checker:
        checker.add(debunk.path, debunk.html(as_script(claim_review(HOAX_CLAIM, url=debunk.path))))
        list(Scan(one_machine, [validate(url=checker.feed([debunk]), role="fact-checker")]))
    assert found(one_machine, "debunked:true") == {hoax}


def test_a_page_without_markup_is_completed_or_passed_over(installation):
    database, checker = installation.database, add_source(installation, name="Checker", role="fact-checker")
    first, second, third = (add_article(installation, checker, published="2024-05-31") for _ in range(3))
    ordinary = add_article(installation, "https://bugle.example/")
    pages, cursor = checker_pages.unmarked(database, limit=2)
    pages += checker_pages.unmarked(database, cursor=cursor)[0]
    assert [each.article_id for each in pages] == [third, second, first]

    with pytest.raises(InvalidInput, match="rating"):
        checker_pages.complete(database, first, {"claim": CLAIM})
    with pytest.raises(Conflict, match="not fact-checker"):
        checker_pages.complete(database, ordinary, {"claim": CLAIM, "rating": "False"})
    made = checker_pages.complete(database, first, {"claim": CLAIM, "rating": "Faux"})
    assert (made.checker, made.date, made.url, made.rating_class) == (
        "Checker",
        "2024-05-31",
        pages[2].url,
        "false",
    )
    assert (
        checker_pages.pass_over(database, [first, second, 999]),
        checker_pages.count_unmarked(database),
    ) == (1, 1)


def test_following_a_language_adds_its_checkers_once(one_machine):
    """Nothing is crawled here."""
    database = one_machine.database
    add_source(one_machine, "chequeado.com", name="Ours")
    [spanish] = [each for each in starters.every(database) if each.lang == "es"]
    assert [starters.follow(database, ["Spanish"]) for _ in range(2)] == [len(spanish.checkers), 0]
    assert manage.named(database, "Ours").role == "fact-checker"

    everyone = starters.every(database)
    starters.follow(database, [each.lang for each in everyone])
    sources = manage.every(database)
    assert len(sources) == sum(len(each.checkers) for each in everyone)
    assert all(validate(url=source.url).url == source.url for source in sources)
