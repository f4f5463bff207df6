import subprocess
import sys

import pytest

from harvester.extraction import PageTooDeep, PageTooLarge, extract
from harvester.extraction.markup import confinement
from harvester.extraction.markup.confinement import confined_if_heavy
from harvester.extraction.markup.parsing import parse
from tests.support.pages import URL, article_page

HEAVY = "<br>" * 20_001


@confined_if_heavy
def spin(html):
    parse(html, None)
    confinement.resource.setrlimit(confinement.resource.RLIMIT_CPU, (1, 1))  # spares the test nine seconds
    while True:
        pass


def test_a_heavy_page_gives_the_same_article_as_a_light_one():
    assert extract(article_page(after=f"<nav>{HEAVY}</nav>"), URL) == extract(article_page(), URL)


def test_nesting_behind_what_only_looks_like_a_comment_is_refused():
    with pytest.raises(PageTooDeep):
        extract("<textarea><!--</textarea>" + "<div>" * 400_000)


def test_a_reading_that_outlasts_its_time_is_refused():
    with pytest.raises(PageTooLarge, match="seconds"):
        spin(HEAVY)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_vast_table_is_read_and_costs_the_crawler_no_memory():
    code = """
from harvester import extract
assert "cell | cell" in extract("<table>" + ("<tr>" + "<td>cell" * 48) * 2000).body
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""
    assert int(subprocess.check_output([sys.executable, "-c", code])) < 100_000  # kilobytes
