from sqlalchemy import update

from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.sources import manage, previews
from newswinnow.sources.spec import validate
from newswinnow.storage import tables
from tests.support.desk import write
from tests.support.installation import work_off
from tests.support.sites import Site


def test_a_preview_shows_the_feed_and_an_article_or_says_why_not(installation):
    database = installation.database
    with Site() as site:
        [story] = site.publish([1])
        feed = site.feed(["/news/gone-from-the-site", story])
        urls = (site.front_page(feed="/feed.xml"), site.feed(["/news/gone-from-the-site"], "/other.xml"))
        asked = [previews.request(database, validate(url=url)) for url in urls]
        assert previews.get(database, asked[0].id) == asked[0]
        work_off(installation, JobKind.PREVIEW)

    good, bad = (previews.get(database, each.id) for each in asked)
    assert (good.done, good.listings, good.links, good.problem) == (True, [feed], 2, None)
    assert (good.article.title, good.article.body) == (story.title, story.body)
    assert (bad.done, bad.article) == (True, None)
    assert "404" in bad.problem
    assert manage.every(database) == []


def test_a_preview_that_no_worker_takes_ends(installation):
    asked = previews.request(installation.database, validate(url="gazette.example"))
    write(installation, update(tables.previews).values(asked_at=now() - previews.PATIENCE))

    late = previews.get(installation.database, asked.id)
    assert late.done
    assert "No harvest worker" in late.problem
