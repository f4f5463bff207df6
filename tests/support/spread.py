"""Five outlets that pass three stories around."""

from datetime import timedelta
from urllib.parse import quote

from sqlalchemy import insert

from newswinnow.moments import now
from newswinnow.pipeline.events import Event, announce
from newswinnow.storage.tables import matches
from tests.support.desk import prose, reprinted, settle
from tests.support.installation import add_article, add_source, load_article
from tests.support.matching import add_factcheck

ROLES = {
    "Wire": "ordinary",
    "Post": "ordinary",
    "Herald": "ordinary",
    "Truth": "unreliable",
    "Jest": "satire",
}
# Each story's outlets, with how many hours ago they published it. They are stored in this order.
STORIES = {
    "hoax": {"Post": 20, "Herald": 10, "Truth": 100},
    "budget": {"Wire": 60, "Post": 58, "Herald": 50, "Truth": 30},
    "harvest": {"Wire": 9, "Post": 5},
    "joke": {"Jest": 3},
}


def add_spread(installation):
    """Returns the ids of the sources by name, and of the articles by story and outlet."""
    sources = {
        name: add_source(installation, f"https://{name.lower()}.example/", name=name, role=role)
        for name, role in ROLES.items()
    }
    start = now().replace(microsecond=0)
    articles = {
        (title, outlet): add_article(
            installation,
            sources[outlet],
            title=title,
            body=reprinted(prose(title), outlet),
            published=(start - timedelta(hours=hours)).isoformat(),
            links=("https://www.files.example.org/a", f"https://{title}.example.net/"),
            score=0.9 if title == "hoax" else 0.1,
        )
        for title, outlets in STORIES.items()
        for outlet, hours in outlets.items()
    }
    settle(installation)
    return sources, articles


def add_claim(installation, claim, rating="False"):
    return add_factcheck(
        installation, claim=claim, rating=rating, url=f"https://checks.example/{quote(claim)}"
    )


def add_match(installation, article_id, factcheck_id, stance="repeats"):
    """Store a match as the matcher would have found it. `settle` makes it count."""
    found = {"score": 0.9, "found_stance": stance, "passage": "", "passage_start": 0, "listed": False}
    pair = {"article_id": article_id, "factcheck_id": factcheck_id, "version": 1, "found_at": now()}
    pair["source_id"] = load_article(installation, article_id).source_id
    with installation.database.write() as connection:
        connection.execute(insert(matches), found | pair)
        announce(connection, Event.MATCHES_CHANGED, [article_id])
