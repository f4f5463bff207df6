"""An installation that matches with a stand-in for the networks, and an invented hoax to match."""

from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from detector.claims import Matcher
from newswinnow.factchecks.factcheck import FactCheck, Provenance
from newswinnow.factchecks.store import saving
from newswinnow.jobs.calls import workers_of
from newswinnow.jobs.drain import drain
from newswinnow.jobs.roles import Queue
from newswinnow.pipeline.events import JobKind
from newswinnow.pipeline.queues import new_worker
from newswinnow.reviews.queues import queue
from tests.support.claims import stand_in_matcher
from tests.support.commands import eventually
from tests.support.installation import add_article, work_off
from tests.support.sites import story

CLAIM = "Postal ballots were dumped in the Ashford reservoir before the mayoral election."
CHECK_URL = "https://checker.example/postal-ballots"
HOAX = {
    "title": "Postal ballots dumped in Ashford reservoir",
    "body": "Postal ballots were dumped in the Ashford reservoir before the mayoral election.\n\n"
    "A van was seen beside the water on Monday night, and the sacks went in one after another.",
}
SPANISH_HOAX = {
    "title": "Papeletas postales arrojadas al embalse de Ashford",
    "body": "Las papeletas postales fueron arrojadas al embalse de Ashford "
    "antes de las elecciones municipales.",
    "language": "es",
}
DEBUNK = {
    "title": "Fact check: no, postal ballots were not dumped in Ashford reservoir",
    "body": "It is false that postal ballots were dumped in the Ashford reservoir before the mayoral "
    "election. There is no evidence for the hoax, which officials have debunked as fake.",
}
_DICTIONARY = {
    "papeletas": "ballots",
    "postales": "postal",
    "arrojadas": "dumped",
    "embalse": "reservoir",
    "elecciones": "election",
    "municipales": "mayoral",
    "antes": "before",
    **dict.fromkeys(("las", "fueron", "al", "de"), "the"),
}
KINDS = (JobKind.FACTCHECK, JobKind.MATCH, JobKind.STORY, JobKind.INDEX)


def load_stand_in(**_):
    return stand_in_matcher(_DICTIONARY)


def switch_on(installation, monkeypatch):
    monkeypatch.setattr(Matcher, "load", load_stand_in)
    installation.settings.matching = True
    return installation


@pytest.fixture
def matching(installation, monkeypatch):
    """On each of the two databases."""
    return switch_on(installation, monkeypatch)


@pytest.fixture
def matching_here(one_machine, monkeypatch):
    return switch_on(one_machine, monkeypatch)


def add_factcheck(installation, provenance=Provenance.IMPORT, **fields):
    """Return its id. The same address and claim again change it."""
    usual = {"claim": CLAIM, "rating": "False", "url": CHECK_URL, "checker": "Example Checks", "lang": "en"}
    with installation.database.write() as connection:
        return saving.save(connection, [FactCheck(**usual | fields)], provenance).ids[0]


def add_hoax(installation, outlet="gazette", text=HOAX, **fields):
    """Its style score is low, so only a match can queue it."""
    return add_article(installation, f"https://{outlet}.example/", **{"score": 0.17, **text, **fields})


def hoax_page(number):
    """A story for a `Site`, which opens with the claim."""
    made = story(number)
    return replace(made, title=f"{HOAX['title']} {number}", paragraphs=[CLAIM, *made.paragraphs])


def match_all(installation):
    work_off(installation, *KINDS)


def found(installation, query):
    return {article.id for article in installation.finder.every(installation.finder.parse(query))}


def queued(installation):
    """Return the words of each waiting story's first reason, by the id of its lead article."""
    return {row.article.id: row.reasons[0].words for row in queue.page(installation).rows}


@contextmanager
def answering(installation):
    """Workers in threads of this process, for lookups."""
    kinds = (JobKind.FETCH_TIP, JobKind.LOOK_UP)
    with ExitStack() as stack:
        for each in Queue:
            drain(stack.enter_context(new_worker(installation, each, kinds)), eager=False)
        eventually(lambda: all(workers_of(installation.database, each) for each in Queue))
        yield
