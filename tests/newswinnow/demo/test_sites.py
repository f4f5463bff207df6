from datetime import timedelta

import pytest
import time_machine

from harvester import extract
from newswinnow.demo.press import OUTLETS, publications
from newswinnow.demo.sites import Site
from newswinnow.moments import now


@pytest.mark.parametrize("outlet", OUTLETS, ids=lambda outlet: outlet.key)
def test_each_page_is_extracted_as_it_was_written(outlet):
    with Site(outlet) as site:
        written = publications(outlet, now(), now())
        assert written
        for each in written:
            article = extract(site.page(each.path), site.address + each.path)
            assert (article.title, article.body, article.language) == (each.title, each.text, outlet.language)


def test_articles_still_arrive_after_a_day():
    with time_machine.travel(now()) as clock, Site(next(o for o in OUTLETS if o.key == "weather")) as site:
        clock.shift(timedelta(days=1))
        before = site.page("/feed.xml")
        clock.shift(timedelta(minutes=1))
        assert site.page("/feed.xml") != before
