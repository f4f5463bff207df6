"""From a site's address to its verdicts, with the shipped model, through `scan` and through `serve`."""

import os
import re
import signal
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from newswinnow.reports.status import holdings, progress
from tests.support.browser import browser, create_administrator, page  # noqa: F401
from tests.support.commands import eventually, free_port, json_lines, run, start
from tests.support.installation import environment
from tests.support.sites import Site, story

RANT = [
    "Wake up, people! The globalist elite and their puppets in the lying media do not want you to "
    "know the TRUTH about what is really in these so-called vaccines. Big Pharma has been poisoning our "
    "children for decades, and the corrupt deep state is covering it all up.",
    "It is all part of their secret depopulation agenda. They spray our skies with chemtrails, they put "
    "fluoride in our water, and now they want to microchip every one of us for the New World Order. Brave "
    "doctors who dared to expose this evil plot have turned up dead. Coincidence? No!",
    "The sheeple will believe whatever these criminals tell them, but you and I know better. Do your "
    "own research, and share this shocking story with everyone before the tyrants censor it forever!",
]
DUTCH = ["De gemeenteraad heeft maandag over de nieuwe brug vergaderd en de kosten opnieuw bekeken. " * 12]


@pytest.fixture
def site():
    """Six ordinary stories, a rant and a story in Dutch: half in a feed, half in a sitemap."""
    with Site() as running:
        stories = [story(number, published=datetime(2019, 5, 4, tzinfo=UTC)) for number in range(6)]
        stories += [
            replace(story(6), title="What they hide", paragraphs=RANT),
            replace(story(7), paragraphs=DUTCH),
        ]
        for each in stories:
            running.add(each.path, each.html())
        running.front_page(feed=running.feed(stories[:4]))
        running.robots(f"Sitemap: {running.sitemap(stories[3:])}")
        running.stories = stories
        yield running


def test_scan(one_machine, site):
    env = environment(one_machine)
    first = run("scan", site.url("/feed.xml"), site.url("/sitemap.xml"), env=env)
    assert first.returncode == 0, first.stderr
    assert first.stdout.startswith(
        "8 new articles, 7 scored, 1 flagged.\nNot scored: 1 unsupported language."
    )
    assert "What they hide" in first.stdout
    assert "Scoring" in first.stderr

    stored = {line["url"]: line for line in json_lines(run("search", "--format", "jsonl", env=env).stdout)}
    for each in site.stories:
        line = stored[site.url(each.path)]
        assert (line["title"], line["authors"]) == (each.title, [each.author])
        assert (line["published"], line["body"]) == (each.published.isoformat(), each.body.strip())
    (flagged,) = json_lines(run("search", "chemtrails flagged:true", "--format", "jsonl", env=env).stdout)
    assert flagged["domain"] in flagged["domain_weights"]
    assert "1 unsupported_language (not scored" in run("status", env=env).stdout

    assert run("scan", site.url(), env=env).stdout.startswith("0 new articles")
    assert {site.hits(each.path) for each in site.stories} == {1}
    assert all("newswinnow" in visit.headers["User-Agent"] for visit in site.visits)


def process_ids(installation):
    return {
        each.role: int(each.name.split(":")[1])
        for each in sorted(progress(installation.database).processes, key=lambda each: each.started_at)
    }


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_serve(one_machine, site, page, tmp_path):  # noqa: F811
    port, log = free_port(), tmp_path / "serve.log"
    server = start("serve", "--port", port, env=environment(one_machine), log=log)
    try:
        link = eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+/setup\S+", log.read_text()))[0]
        create_administrator(page, link)
        page.goto(f"http://127.0.0.1:{port}/sources/new")
        page.get_by_label("Address", exact=True).fill(site.url())

        first = eventually(lambda: process_ids(one_machine).get("harvest"))
        os.kill(first, signal.SIGKILL)
        eventually(lambda: process_ids(one_machine).get("harvest", first) != first)

        page.get_by_role("button", name="Add source").click()
        finder = one_machine.finder
        eventually(lambda: finder.count(finder.parse("NOT status:pending")) == 8, 180)
        assert holdings(one_machine.database).flagged == 1
        page.goto(f"http://127.0.0.1:{port}/search")
        page.get_by_label("Query", exact=True).fill("chemtrails flagged:true")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="What they hide").click()
        expect(page.get_by_role("heading", name="What they hide")).to_be_visible()
        expect(page.get_by_text("Flagged").first).to_be_visible()

        children = process_ids(one_machine).values()
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
        assert not any(map(is_running, children))
        assert "Traceback" not in log.read_text()
    finally:
        server.kill()
