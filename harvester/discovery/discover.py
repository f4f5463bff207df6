"""Poll a source's known channels, and survey it when they are missing, dead or old."""

import time
from collections.abc import Mapping
from typing import Any

from harvester.discovery.feeds import FeedEntry
from harvester.discovery.memory import Known, Memory
from harvester.discovery.poll import Poll
from harvester.discovery.survey import survey
from harvester.fetching.client import Client
from harvester.options import Source
from harvester.results import Discovery, Outcome, Problem

_SURVEY_EVERY = 24 * 3600
_SURVEY_SOON = 3600  # after a failure that may pass
_USUAL_FOR_A_GUESS = {Outcome.NOT_FOUND, Outcome.NO_ARTICLES, Outcome.ROBOTS, Outcome.TOO_MANY_REDIRECTS}


def discover(client: Client, source: Source, saved: Mapping[str, Any] | None) -> Discovery:
    before, memory = Memory.load(saved, source.url), Memory.load(saved, source.url)
    poll = Poll(client, source, memory)
    if time.time() >= memory.survey_due or not _read_known(poll):
        poll.restart()
        survey(poll)
        _keep_unrefuted(poll, before.channels)
        memory.survey_due = time.time() + _SURVEY_EVERY
    if not poll.has_read:
        # A timeout ends the poll, so the next one starts elsewhere: one address that hangs hides no other.
        before.channels = before.channels[1:] + before.channels[:1]
        before.survey_due = time.time() + _SURVEY_SOON
        return Discovery((), tuple(before.channels), before.name, before.dump(), _problem(poll))
    if any(failure.problem.transient for failure in poll.failures.values()):
        memory.survey_due = min(memory.survey_due, time.time() + _SURVEY_SOON)
    memory.polls += 1
    known = before.known | poll.known
    memory.known = {url: known[url] for url in _reachable(memory.channels, known)} | poll.known
    return Discovery(poll.finish(), tuple(memory.channels), memory.name, memory.dump())


def _reachable(channels: list[str], known: Mapping[str, Known]) -> list[str]:
    """The channels and the sitemaps under them. One that failed this time is still remembered."""
    urls = [url for url in channels if url in known]
    for url in urls:
        urls += [child for child in known[url].children if child in known and child not in urls]
    return urls


def _read_known(poll: Poll) -> bool:
    """Read the channels found earlier. False if one is gone for good, or if none answers."""
    if poll.memory.article:
        poll.add([FeedEntry(poll.memory.article, None)])
    failed = [poll.failures[url] for url in poll.memory.channels if not poll.read(url)]
    return poll.has_read and all(failure.problem.transient for failure in failed)


def _keep_unrefuted(poll: Poll, earlier: list[str]) -> None:
    """Hold on to the channels that a survey missed only because they, or the page that names them, failed."""
    for url in earlier:
        doubted = url in poll.failures or poll.source.url in poll.failures
        if (
            doubted
            and url not in poll.memory.channels
            and (poll.read(url) or poll.failures[url].problem.transient)
        ):
            poll.memory.channels.append(url)


def _problem(poll: Poll) -> Problem:
    """Why nothing could be read: the source's own failure, not the 404 of a guessed address."""
    problems = {url: failure.problem for url, failure in poll.failures.items()}
    own = problems.get(poll.source.url)
    if own and (own.outcome is not Outcome.NO_ARTICLES or poll.memory.home):
        return own
    telling = (problem for problem in problems.values() if problem.outcome not in _USUAL_FOR_A_GUESS)
    nothing = Problem(Outcome.NO_ARTICLES, f"{poll.source.url} offers no feed, sitemap or links to articles.")
    return next(telling, nothing)
