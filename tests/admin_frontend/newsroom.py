"""An invented desk with something on every page. Its outlets, texts, scores and reviews are all made up."""

import random
from datetime import timedelta

from sqlalchemy import update

from detector import Passage, Status, Verdict
from newswinnow.accounts import users
from newswinnow.accounts.users import Role
from newswinnow.alerts import destinations, searches
from newswinnow.jobs.job import JobState
from newswinnow.jobs.store import workers
from newswinnow.moments import now
from newswinnow.pipeline.events import JobKind
from newswinnow.reports.status import ROLES
from newswinnow.sources import previews
from newswinnow.sources.spec import validate
from newswinnow.sources.store import runs
from newswinnow.storage import tables
from tests.support.browser import PASSWORD
from tests.support.deciding import assign_story, record_review
from tests.support.desk import backdate, edit, settle, write
from tests.support.installation import add_article, add_source, load_article
from tests.support.sites import story

OUTLETS = [f"Example {kind}" for kind in ("Gazette", "Post", "Herald", "Daily", "Echo", "Wire")]
CLAIMS = {
    "Secret report proves the new reservoir is making a whole town forgetful": (
        "A document that officials do not want you to see proves that the water is to blame.",
        "Every expert who has dared to ask about it has been silenced, insiders say.",
    ),
    "Tram line was built to hide a tunnel, says a man who was told so": (
        "The truth about the tram line has been hidden from you for years.",
        "Share this before it is taken down.",
    ),
    "Doctors stunned as one kitchen spice empties the Lakeside clinic": (
        "One spoonful a day cures what medicine cannot, and they know it.",
        "No newspaper will dare to print this.",
    ),
    "Council votes to abolish Tuesdays in a bid to save money": (
        "Sources close to the calendar confirmed the shocking plan.",
        "Wednesday is said to be next.",
    ),
    "Flood barrier is a plot to move the river, leaked memo shows": (
        "The memo, which nobody has been allowed to read, leaves no doubt.",
        "Ask yourself who gains.",
    ),
    "Library cards now track where you sleep, insiders warn": (
        "The cards report on you every night, an anonymous insider has revealed.",
        "The mainstream media is silent.",
    ),
}


def fill(installation, ordinary=30):
    """Adds a user named after each role. Article 1 leads the queue, and has reprints; article 2 was edited.

    Never run its harvests, previews or deliveries: none of its addresses is on loopback.
    """
    database, pick = installation.database, random.Random(1)
    people = {role: users.add(database, f"Test {role.title()}", PASSWORD, role) for role in Role}
    outlets = [
        add_source(
            installation,
            f"https://{name.split()[1].lower()}.example/",
            name=name,
            list_name="Local papers" if number < 4 else "Watch list",
        )
        for number, name in enumerate(OUTLETS)
    ]
    leads = [_add_claim(installation, outlets, number, title) for number, title in enumerate(CLAIMS)]
    for number in range(ordinary):
        age = timedelta(days=pick.triangular(0, 30, 8))
        made = story(1000 + number)
        flagged = number % 12 == 11
        article = add_article(
            installation,
            pick.choice(outlets[3:] if flagged else outlets),
            score=pick.uniform(0.5, 0.7) if flagged else pick.uniform(0.01, 0.3),
            title=made.title.rpartition(" ")[0],
            body=made.body,
            published=(now() - age).isoformat(timespec="seconds"),
        )
        backdate(installation, article, age)
    edit(installation, 2, body=load_article(installation, 2).body.replace("proves", "may suggest"))
    settle(installation)
    record_review(database, leads[3], people[Role.ANALYST].id, "satire", "It says so on its About page.")
    record_review(database, leads[4], people[Role.ANALYST].id, "misleading")
    assign_story(database, leads[1], people[Role.ADMINISTRATOR].id, people[Role.ANALYST].id)
    chat = destinations.add(database, "Desk chat", "json://chat.example/hook", watches_sources=True)
    searches.save(installation, people[Role.ANALYST].id, "Water", "reservoir flagged:true", chat.id, "daily")
    previews.request(database, validate(url="https://lens.example/"))
    _add_history(installation, outlets)
    settle(installation)


def report_workers(installation, problem=None):
    """Write the heartbeats of processes that do not exist."""
    with installation.database.write() as connection:
        for role in ROLES:
            workers.beat(
                connection, workers.Presence(f"inner-host:{role}", role, now(), now(), problem, None)
            )


def _add_claim(installation, outlets, number, title):
    first, second = CLAIMS[title]
    paragraphs = story(number).paragraphs
    body = "\n\n".join([f"{first} {paragraphs[0]}", f"{paragraphs[1]} {second}", *paragraphs[2:]])
    score = 0.97 - number * 0.04
    verdict = Verdict(
        Status.SCORED,
        "example-model",
        score,
        flagged=True,
        domain="politics",
        domain_weights={"politics": 0.62, "health": 0.29, "entertainment": 0.09},
        type="conspiracy",
        stages={"committee": score - 0.05, "misrobaerta": score + 0.01},
        passages=tuple(
            Passage(body.index(text), body.index(text) + len(text), weight)
            for text, weight in ((first, 0.6), (second, 0.4))
        ),
    )
    fields = {
        "title": title,
        "body": body,
        "authors": ("Test Author",),
        "published": now().date().isoformat(),
    }
    lead = add_article(installation, outlets[-1 - number % 3], verdict=verdict, **fields)
    backdate(installation, lead, timedelta(hours=9 + number))
    for copy in range({0: 4, 2: 2}.get(number, 0)):
        reprint = add_article(installation, outlets[copy], score=score - 0.02, **fields)
        backdate(installation, reprint, timedelta(hours=8 - copy**1.6))
    return lead


def _add_history(installation, outlets):
    source = tables.sources.c
    working = {"health": "working", "polled_at": now(), "last_article_at": now() - timedelta(minutes=25)}
    write(installation, update(tables.sources).values(working))
    cause = "herald.example did not answer within 30 seconds."
    write(
        installation,
        update(tables.sources).where(source.id == outlets[2]).values(health="failing", cause=cause),
    )
    with installation.database.write() as connection:
        for hours in (3, 2, 1):
            moment = now() - timedelta(hours=hours)
            runs.record(connection, runs.Run(outlets[0], moment, moment, hours, {"article": hours}, None))
    job = tables.jobs.c
    scoring = update(tables.jobs).where(job.kind == JobKind.SCORE).values(due_at=None, ended_at=now())
    write(installation, scoring.values(state=JobState.DONE))
    write(installation, scoring.where(job.subject == 2).values(state=JobState.DEAD, detail="The job hung."))
